# shellcheck shell=sh
# Part of install.sh: find_package gives the libraries, from a tree that has been moved.

mkdir package
cat >package/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.12)
project(hosts C)

find_package(Foster 999 QUIET)
if(Foster_FOUND)
  message(FATAL_ERROR "a later version was asked for, and this one was found")
endif()
find_package(Foster QUIET COMPONENTS absent)
if(Foster_FOUND)
  message(FATAL_ERROR "a component that does not exist was found")
endif()
find_package(Foster 0.1 REQUIRED COMPONENTS foster foster_static)

foreach(suffix "" _static)
  add_executable(scheme${suffix} ../scheme.c)
  target_link_libraries(scheme${suffix} Foster::foster${suffix})
  add_executable(threads${suffix} ../threads.c)
  target_link_libraries(threads${suffix} Foster::threads${suffix})
endforeach()
END

build_with_package() {
    cmake -S package -B package/build -DCMAKE_PREFIX_PATH="$PWD/moved tree" &&
        cmake --build package/build
}
# shellcheck disable=SC2154
mv "$prefix" "moved tree"
tap_ok "find_package checks the version and the components, and its targets link" build_with_package
for host in scheme threads; do
    tap_is "the host $host runs" 42 "$(package/build/$host 2>&1)"
done
mv "moved tree" "$prefix"
for host in scheme_static threads_static; do
    tap_is "the host $host runs without the tree" 42 "$(package/build/$host 2>&1)"
done
