# Use this in place of libcpp.vector, whose `assign` and copies abort the process when memory runs out.
cdef extern from "base/vector.h" namespace "fastcoref" nogil:
    cdef cppclass vector[T]:
        cppclass iterator:
            T& operator*()
            iterator operator++()
            iterator operator+(size_t)
            bint operator!=(iterator)

        vector()
        vector(size_t) except +
        vector(size_t, const T&) except +
        void assign(size_t, const T&) except +
        void copy_from(const vector[T]&) except +
        void insert[Iterator](iterator, Iterator, Iterator) except +
        void push_back(const T&) except +
        void reserve(size_t) except +
        void resize(size_t) except +
        void resize(size_t, const T&) except +

        T& at(size_t) except +
        T& operator[](size_t)
        T& back()
        T* data()
        iterator begin()
        iterator end()
        bint empty()
        size_t size()
        void clear()
        void pop_back()
        void swap(vector[T]&)

    void prepare_to_throw()
