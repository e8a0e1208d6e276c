# A project of its own, to copy. It needs an installed Ninefold.
cmake_minimum_required(VERSION 3.25)
project(Teapot C)

find_package(Ninefold REQUIRED)

add_executable(teapot teapot.c)
target_link_libraries(teapot PRIVATE Ninefold::ninefold)

add_executable(teapot_static teapot.c)
target_link_libraries(teapot_static PRIVATE Ninefold::ninefold_static)
