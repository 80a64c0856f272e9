cmake_minimum_required(VERSION 3.20)
project(native_game LANGUAGES C)

add_subdirectory(../../.. retick)
retick_add_game(rules GENERATED ../game/gen SOURCES ../game/rules.c ../game/faults.c)
target_compile_options(rules PUBLIC -Wall -Wextra -Wpedantic -Wshadow -Werror)

add_executable(play main.c)
target_link_libraries(play PRIVATE rules)
