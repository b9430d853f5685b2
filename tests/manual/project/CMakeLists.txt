# The project on the manual's page about installing. tests/package/outside builds and runs it.
cmake_minimum_required(VERSION 3.18)
project(solver C)

find_package(plait 0.2 REQUIRED)
add_executable(solver solver.c)
target_link_libraries(solver PRIVATE plait::plait)

plait_add_kernels(solver steps.plait SIGNATURES f64 relax:c64)
