"""An invented text with speech, acronyms, related nouns, unknown words and repeats at many distances."""

STORY = """Mrs. Okafor founded the Northern Ferry Company in Tromvik. The company, known as NFC, owned
three boats. Her brother Emeka repaired the oldest boat, and he painted its hull. The vessel
had carried sheep for years.

“I will sell my share,” said Emeka. “You may have it, if you want it.” She laughed at him, and
told him that the sailors and their wives would never forgive them. "We need you," Mrs. Okafor
said.

In the spring a zygomorphic storm wrecked the harbour. It was the worst storm that anyone in
Tromvik had seen. The mayor, Peter Lind, asked the firm for help. He wrote to Emeka and his
sister, and they answered him at once. The boats brought timber, nails and bread, and the town
rebuilt its quay before the autumn. Lind thanked NFC in a speech, which the local paper
printed. The speech called Mrs. Okafor a friend of the harbour and of the sailors."""
