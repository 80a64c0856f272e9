cmake_minimum_required(VERSION 3.20)
project(native_bench LANGUAGES C CXX)

# The same optimisation for both sides.
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)

add_subdirectory(../.. core EXCLUDE_FROM_ALL)
add_executable(ours retick.c)
target_link_libraries(ours PRIVATE retick)

add_executable(entt entt.cpp)
target_compile_features(entt PRIVATE cxx_std_17)
target_include_directories(entt SYSTEM PRIVATE "${RETICK_DEPS_DIR}/entt/include")
