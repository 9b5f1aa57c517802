// The kernels' growing array. A C++ exception that Cython does not expect ends the process, so every way to
// allocate must be a call that vector.pxd declares `except +`. Implicit copies are not, and do not compile.
#pragma once

#include <exception>
#include <vector>

namespace fastcoref {

template <class T>
struct vector : std::vector<T> {
    using std::vector<T>::vector;
    vector() = default;
    vector(vector&&) = default;
    vector& operator=(vector&&) = default;

    void copy_from(const vector& other) { this->assign(other.begin(), other.end()); }
};

// A thread's record of its exceptions is allocated on first use, and glibc ends the process if that fails.
inline void prepare_to_throw() {
    [[maybe_unused]] volatile int in_flight = std::uncaught_exceptions();
}

}  // namespace fastcoref
