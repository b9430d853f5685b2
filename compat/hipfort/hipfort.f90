! The calls of libplait_hip, under the names of hipfort's modules.
module hipfort_enums
    implicit none
    enum, bind(c)
        include 'hip_enumerators.inc'
    end enum
end module

module plait_hipfort_memory
    use iso_c_binding
    use hipfort_enums
    implicit none
    private :: allocate_copy

    interface hipMalloc
        integer(c_int) function hipMalloc_(ptr, sizeBytes) bind(c, name='hipMalloc')
            import
            type(c_ptr) :: ptr
            integer(c_size_t), value :: sizeBytes
        end function
    end interface

    interface hipFree
        integer(c_int) function hipFree_(ptr) bind(c, name='hipFree')
            import
            type(c_ptr), value :: ptr
        end function
    end interface

    interface hipMemcpy
        integer(c_int) function hipMemcpy_(dest, src, sizeBytes, myKind) bind(c, name='hipMemcpy')
            import
            type(c_ptr), value :: dest, src
            integer(c_size_t), value :: sizeBytes
            integer(c_int), value :: myKind
        end function
    end interface

    include 'memory_generics.inc'

contains

    ! Allocates an array of `bits` to an element, and fills it unless `from` is null. An empty array
    ! gets an address too, so that its pointer is associated.
    integer(c_int) function allocate_copy(memory, extents, bits, from) result(status)
        type(c_ptr), intent(out) :: memory
        integer(c_size_t), intent(in) :: extents(:)
        integer, intent(in) :: bits
        type(c_ptr), intent(in) :: from
        integer(c_size_t) :: bytes
        status = hipErrorInvalidValue
        if (any(extents < 0)) return
        status = hipErrorOutOfMemory
        if (product(real(extents, c_double)) * bits > real(huge(bytes), c_double)) return
        bytes = product(extents) * (bits / 8)
        status = hipMalloc_(memory, max(bytes, 1_c_size_t))
        if (status /= hipSuccess .or. .not. c_associated(from)) return
        status = hipMemcpy_(memory, from, bytes, hipMemcpyDefault)
        if (status == hipSuccess) return
        if (hipFree_(memory) == hipSuccess) memory = c_null_ptr
    end function

    include 'memory_specifics.inc'
end module

module hipfort_hipmalloc
    use plait_hipfort_memory, only: hipMalloc, hipFree
end module

module hipfort_hipmemcpy
    use plait_hipfort_memory, only: hipMemcpy
end module

module hipfort
    use plait_hipfort_memory
    implicit none

    interface hipMemcpyAsync
        integer(c_int) function hipMemcpyAsync_(dest, src, sizeBytes, myKind, stream) &
                bind(c, name='hipMemcpyAsync')
            import
            type(c_ptr), value :: dest, src, stream
            integer(c_size_t), value :: sizeBytes
            integer(c_int), value :: myKind
        end function
    end interface

    interface hipMemset
        integer(c_int) function hipMemset_(dst, myValue, sizeBytes) bind(c, name='hipMemset')
            import
            type(c_ptr), value :: dst
            integer(c_int), value :: myValue
            integer(c_size_t), value :: sizeBytes
        end function
    end interface

    interface hipMemsetAsync
        integer(c_int) function hipMemsetAsync_(dst, myValue, sizeBytes, stream) &
                bind(c, name='hipMemsetAsync')
            import
            type(c_ptr), value :: dst, stream
            integer(c_int), value :: myValue
            integer(c_size_t), value :: sizeBytes
        end function
    end interface

    interface hipStreamCreate
        integer(c_int) function hipStreamCreate_(stream) bind(c, name='hipStreamCreate')
            import
            type(c_ptr) :: stream
        end function
    end interface

    interface hipStreamDestroy
        integer(c_int) function hipStreamDestroy_(stream) bind(c, name='hipStreamDestroy')
            import
            type(c_ptr), value :: stream
        end function
    end interface

    interface hipStreamSynchronize
        integer(c_int) function hipStreamSynchronize_(stream) bind(c, name='hipStreamSynchronize')
            import
            type(c_ptr), value :: stream
        end function
    end interface

    interface hipGetDeviceCount
        integer(c_int) function hipGetDeviceCount_(count) bind(c, name='hipGetDeviceCount')
            import
            integer(c_int) :: count
        end function
    end interface

    interface hipGetDevice
        integer(c_int) function hipGetDevice_(deviceId) bind(c, name='hipGetDevice')
            import
            integer(c_int) :: deviceId
        end function
    end interface

    interface hipSetDevice
        integer(c_int) function hipSetDevice_(deviceId) bind(c, name='hipSetDevice')
            import
            integer(c_int), value :: deviceId
        end function
    end interface

    interface hipDeviceSynchronize
        integer(c_int) function hipDeviceSynchronize_() bind(c, name='hipDeviceSynchronize')
            import
        end function
    end interface

    interface hipDeviceReset
        integer(c_int) function hipDeviceReset_() bind(c, name='hipDeviceReset')
            import
        end function
    end interface

    interface hipGetLastError
        integer(c_int) function hipGetLastError_() bind(c, name='hipGetLastError')
            import
        end function
    end interface

    interface hipEventCreate
        integer(c_int) function hipEventCreate_(event) bind(c, name='hipEventCreate')
            import
            type(c_ptr) :: event
        end function
    end interface

    interface hipEventDestroy
        integer(c_int) function hipEventDestroy_(event) bind(c, name='hipEventDestroy')
            import
            type(c_ptr), value :: event
        end function
    end interface

    interface hipEventRecord
        integer(c_int) function hipEventRecord_(event, stream) bind(c, name='hipEventRecord')
            import
            type(c_ptr), value :: event, stream
        end function
    end interface

    interface hipEventSynchronize
        integer(c_int) function hipEventSynchronize_(event) bind(c, name='hipEventSynchronize')
            import
            type(c_ptr), value :: event
        end function
    end interface

    ! hipfort's releases differ in how they take the result.
    interface hipEventElapsedTime
        integer(c_int) function hipEventElapsedTime_(ms, start, myStop) &
                bind(c, name='hipEventElapsedTime')
            import
            type(c_ptr), value :: ms, start, myStop
        end function
        module procedure hipEventElapsedTime_r4
    end interface

contains

    integer(c_int) function hipEventElapsedTime_r4(ms, start, myStop) result(status)
        real(c_float), target :: ms
        type(c_ptr), intent(in) :: start, myStop
        status = hipEventElapsedTime_(c_loc(ms), start, myStop)
    end function
end module

module hipfort_check
    use iso_c_binding, only: c_int
    implicit none
    private
    public :: hipCheck, rocblasCheck

contains

    subroutine hipCheck(status)
        integer(c_int), intent(in) :: status
        call check('HIP', status)
    end subroutine

    subroutine rocblasCheck(status)
        integer(c_int), intent(in) :: status
        call check('ROCBLAS', status)
    end subroutine

    subroutine check(library, status)
        character(*), intent(in) :: library
        integer(c_int), intent(in) :: status
        if (status == 0) return
        print '(a, " ERROR: Error code = ", i0)', library, status
        stop status
    end subroutine
end module
