# A hint that memory will soon be read. Large tables miss the cache on most look-ups.
cdef extern from * nogil:
    """
    #ifdef __GNUC__
    #define fastcoref_prefetch(address) __builtin_prefetch(address)
    #else
    #define fastcoref_prefetch(address) ((void)(address))
    #endif
    """
    void prefetch "fastcoref_prefetch"(const void* address)
