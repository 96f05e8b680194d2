# Defines Billet::occt, if OpenCascade is found. OpenCascade's releases share no ABI, so the adapter is compiled in the
# host's build, against the host's own OpenCascade.

if(NOT TARGET TKernel)
    find_package(OpenCASCADE CONFIG QUIET)
endif()
if(TARGET Billet::occt OR NOT TARGET TKXCAF)
    return()
endif()

file(GLOB _billet_sources "${CMAKE_CURRENT_LIST_DIR}/src/*.cpp")
add_library(billet_occt STATIC EXCLUDE_FROM_ALL ${_billet_sources})
add_library(Billet::occt ALIAS billet_occt)
unset(_billet_sources)
set_target_properties(billet_occt PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(billet_occt SYSTEM PUBLIC ${OpenCASCADE_INCLUDE_DIR})
# conda-forge's OpenCascade needs the newer C++ library that lies beside it.
target_link_directories(billet_occt PUBLIC ${OpenCASCADE_LIBRARY_DIR})
target_link_libraries(billet_occt PUBLIC
    Billet::billet TKernel TKMath TKG2d TKG3d TKGeomBase TKBRep TKTopAlgo TKPrim TKBO TKShHealing TKLCAF TKXCAF TKXSBase)
if(TARGET TKDESTEP)
    target_link_libraries(billet_occt PUBLIC TKDESTEP)
else()
    target_link_libraries(billet_occt PUBLIC TKSTEPBase TKSTEP TKXDESTEP)
endif()
