cmake_minimum_required(VERSION 3.18)
project(tensaku LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)

option(TENSAKU_SANITIZE "Build with AddressSanitizer and UBSan, as .ci/sanitize does" OFF)
if(TENSAKU_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -Og -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
option(TENSAKU_FUZZ "With TENSAKU_SANITIZE and clang, instrument for libFuzzer, as .ci/fuzz does" OFF)
if(TENSAKU_FUZZ)
  # Atheris's runtime lacks UBSan's checks of C++ types.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=vptr,function)
endif()

# Each folder of native/ with a module.cpp is one module of tensaku._native. No -march flag:
# a wheel has to run on other processors than the one that built it.
file(GLOB bindings CONFIGURE_DEPENDS native/*/module.cpp)
foreach(binding ${bindings})
  get_filename_component(folder ${binding} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  nanobind_add_module(${name} NB_STATIC NOMINSIZE ${sources})
  # One translation unit a module, since the standard headers are most of each file's compile time.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${name} PRIVATE native)
  target_link_libraries(${name} PRIVATE Threads::Threads)
  if(NOT MSVC)
    # Without contraction, scores are the same bits on every processor.
    target_compile_options(${name} PRIVATE -Wall -Wextra -ffp-contract=off)
  endif()
  install(TARGETS ${name} LIBRARY DESTINATION tensaku/_native)
endforeach()

# The wheel carries the workflow. An editable install uses the checkout's.
if(NOT SKBUILD_STATE STREQUAL "editable")
  install(FILES Snakefile DESTINATION tensaku/_workflow)
  install(DIRECTORY config demo envs moses_config profiles scripts workflow
          DESTINATION tensaku/_workflow USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
endif()
