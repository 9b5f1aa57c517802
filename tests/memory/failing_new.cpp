// Preloaded, it makes C++ allocations fail once a set number of them have succeeded.
#include <cstdlib>
#include <new>

extern "C" {
long allocations_left = -1;  // without a limit
}

void* operator new(std::size_t size) {
    if (allocations_left == 0) throw std::bad_alloc();
    if (allocations_left > 0) allocations_left--;
    if (void* memory = std::malloc(size ? size : 1)) return memory;
    throw std::bad_alloc();
}
