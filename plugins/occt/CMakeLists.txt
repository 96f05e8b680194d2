# Builds billet-step, and on request the adapter's tests and evaluation. `build` beside this file runs it.

cmake_minimum_required(VERSION 3.18)
project(BilletOcct CXX)

set(BILLET_LIBRARY "" CACHE FILEPATH "Billet's shared library")
add_library(Billet::billet SHARED IMPORTED)
set_target_properties(Billet::billet PROPERTIES
    IMPORTED_LOCATION "${BILLET_LIBRARY}"
    IMPORTED_NO_SONAME ON
    INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/../../include"
    INTERFACE_COMPILE_FEATURES cxx_std_17)

find_package(OpenCASCADE CONFIG REQUIRED)
include(BilletOcct.cmake)
target_include_directories(billet_occt PUBLIC include)

add_executable(billet-step programs/step.cpp)
add_executable(billet-occt-evaluate EXCLUDE_FROM_ALL programs/evaluate.cpp)
add_executable(billet-occt-tests EXCLUDE_FROM_ALL tests/adapter.cpp)
foreach(program billet-step billet-occt-evaluate billet-occt-tests)
    target_link_libraries(${program} Billet::occt)
endforeach()

# billet-step is copied beside the library, or into a prefix's bin, and must not look for it in the build's folders.
if(APPLE)
    set(here @loader_path)
else()
    set(here $ORIGIN)
endif()
set_target_properties(billet-step PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${here};${here}/../lib;${OpenCASCADE_LIBRARY_DIR}")
