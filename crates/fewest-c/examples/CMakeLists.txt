# Builds the examples against an installed fewest, as any project would.
cmake_minimum_required(VERSION 3.20)
project(fewest_examples C CXX)

find_package(fewest 0.1 REQUIRED)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)

foreach(source first.c crowd.c turn.cpp nav2.cpp)
    get_filename_component(name "${source}" NAME_WE)
    add_executable("${name}" "${source}")
    target_link_libraries("${name}" PRIVATE fewest::fewest $<$<BOOL:${UNIX}>:m>)
endforeach()

add_executable(first_static first.c)
target_link_libraries(first_static PRIVATE fewest::static)
