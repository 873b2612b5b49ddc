# The core has no process-wide state, and each of its folders includes only those below it.
# cmake -DNM=nm -DCORE_OBJECTS=... -DCUDART_OBJECTS=... -P structure_test.cmake
cmake_minimum_required(VERSION 3.25)

set(process_wide
    signal sigaction sigaltstack raise kill exit _exit _Exit quick_exit abort atexit on_exit
    __cxa_atexit __cxa_thread_atexit getenv secure_getenv setenv environ chdir fork posix_spawn
    posix_spawnp popen system stdout stderr printf puts std::cout std::cerr rand srand setlocale)

# Sets `result` to the objects' writable variables and their uses of the names above.
function(find_process_wide_symbols result)
    execute_process(COMMAND "${NM}" --format=sysv --demangle ${ARGN}
                    OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX REPLACE "[][;]" "_" table "${table}")
    string(REGEX MATCHALL "[^\n]+" symbols "${table}")
    set(variables ${symbols})
    list(FILTER variables INCLUDE REGEX "\\|(\\.t?(data|bss)[^|]*|\\*COM\\*)$")
    # Constants that hold addresses, pointers for unwinding, and AddressSanitizer's own flags.
    list(FILTER variables EXCLUDE REGEX "\\|\\.data\\.rel\\.ro[^|]*$|^DW\\.ref\\.|^__odr_asan")
    list(JOIN process_wide "|" names)
    list(FILTER symbols INCLUDE REGEX "^(${names}) *\\|.*\\*UND\\*$")
    list(APPEND symbols ${variables})
    list(TRANSFORM symbols REPLACE " *\\|.*" "")
    set(${result} ${symbols} PARENT_SCOPE)
endfunction()

find_process_wide_symbols(found ${CORE_OBJECTS})
foreach(symbol IN LISTS found)
    message(SEND_ERROR "The core has or uses `${symbol}`, which belongs in src/cudart.")
endforeach()

# The runtime has each sort of them, which shows that the search works.
find_process_wide_symbols(found ${CUDART_OBJECTS})
foreach(symbol sigaction _Exit getenv "warpsim::runtime()::instance" "warpsim::last_error()::error")
    if(NOT symbol IN_LIST found)
        message(SEND_ERROR "The search did not find the runtime's `${symbol}`.")
    endif()
endforeach()

set(layers base ptx report memory program exec isa observers simulator)
set(core "${CMAKE_CURRENT_LIST_DIR}/../src/core")
file(GLOB sources RELATIVE "${core}" "${core}/*/*.?pp")
if(NOT sources)
    message(SEND_ERROR "There are no sources in ${core}.")
endif()
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    list(FIND layers "${folder}" own)
    file(STRINGS "${core}/${source}" includes REGEX "^#include \"[a-z]+/")
    list(TRANSFORM includes REPLACE "^#include \"([a-z]+)/.*" "\\1")
    list(REMOVE_ITEM includes warpsim)
    foreach(included IN LISTS includes)
        list(FIND layers "${included}" other)
        if(other EQUAL -1 OR other GREATER own)
            message(SEND_ERROR "${source} includes ${included}/. The order of layers is: ${layers}")
        endif()
    endforeach()
endforeach()
