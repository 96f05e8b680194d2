# find_package(Billet) defines Billet::billet, the library with billet.h and billet.hpp.
# find_package(Billet COMPONENTS occt) also defines Billet::occt, the adapter for OpenCascade.

if(NOT TARGET Billet::billet)
    get_filename_component(_billet_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    add_library(Billet::billet SHARED IMPORTED)
    set_target_properties(Billet::billet PROPERTIES
        IMPORTED_LOCATION "${_billet_prefix}/lib/@SONAME@"
        IMPORTED_SONAME "@SONAME@"
        INTERFACE_INCLUDE_DIRECTORIES "${_billet_prefix}/include"
        INTERFACE_COMPILE_FEATURES cxx_std_17)
    unset(_billet_prefix)
endif()

foreach(_billet_component IN LISTS Billet_FIND_COMPONENTS)
    if(_billet_component STREQUAL "occt" AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/BilletOcct.cmake")
        include("${CMAKE_CURRENT_LIST_DIR}/BilletOcct.cmake")
    endif()
    if(TARGET Billet::${_billet_component})
        set(Billet_${_billet_component}_FOUND TRUE)
    elseif(Billet_FIND_REQUIRED_${_billet_component})
        set(Billet_FOUND FALSE)
        string(APPEND Billet_NOT_FOUND_MESSAGE
            " Billet::${_billet_component} is not available. The one component is occt, which needs OpenCascade.")
    endif()
endforeach()
unset(_billet_component)
