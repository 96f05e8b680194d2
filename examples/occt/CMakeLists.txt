# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/plate

cmake_minimum_required(VERSION 3.18)
project(Plate CXX)

find_package(Billet REQUIRED COMPONENTS occt)
add_executable(plate plate.cpp)
target_link_libraries(plate Billet::occt)
