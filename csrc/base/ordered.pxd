from libc.stdint cimport int32_t


cdef inline Py_ssize_t count_below(const int32_t[:] ordered, Py_ssize_t limit) except -1:
    cdef Py_ssize_t middle, low = 0, high = len(ordered)
    while low < high:
        middle = (low + high) // 2
        if ordered[middle] < limit:
            low = middle + 1
        else:
            high = middle
    return low
