from enum import IntEnum

class Doubt(IntEnum):
    SURE = 0
    FIXED = 1
    IN_OFFICE = 2
    ONE_NAME = 3
    FIRST_NAME = 4
    EVERYDAY = 5
    PART = 6
    PRIVATE = 7
