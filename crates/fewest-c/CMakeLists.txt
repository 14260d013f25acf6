# Builds libfewest_c with Cargo, and installs it with its headers and the files that CMake and pkg-config look for.
cmake_minimum_required(VERSION 3.20)

get_filename_component(WORKSPACE "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(STRINGS "${WORKSPACE}/Cargo.toml" version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(fewest VERSION "${version}" LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

set(FEWEST_PROFILE release CACHE STRING "Cargo's profile: release, or dev, which builds sooner and runs slower")
string(REGEX REPLACE "^dev$" debug profile_folder "${FEWEST_PROFILE}")
set(built "${WORKSPACE}/target/${profile_folder}")
set(shared "${CMAKE_SHARED_LIBRARY_PREFIX}fewest_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(static "${CMAKE_STATIC_LIBRARY_PREFIX}fewest_c${CMAKE_STATIC_LIBRARY_SUFFIX}")

add_custom_target(
    fewest_c ALL
    COMMAND "${CARGO}" build --locked --package fewest-c --lib --profile "${FEWEST_PROFILE}"
            --target-dir "${WORKSPACE}/target"
    WORKING_DIRECTORY "${WORKSPACE}"
    USES_TERMINAL
)

if(WIN32)
    set(shared_folder "${CMAKE_INSTALL_BINDIR}")
    set(system_libraries bcrypt ntdll userenv ws2_32)
    install(FILES "${built}/fewest_c.dll.lib" TYPE LIB)
else()
    set(shared_folder "${CMAKE_INSTALL_LIBDIR}")
    set(system_libraries pthread m ${CMAKE_DL_LIBS})
endif()
list(JOIN system_libraries " -l" system_flags)
file(RELATIVE_PATH up_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/fewest")
configure_package_config_file(cmake/fewestConfig.cmake.in fewestConfig.cmake INSTALL_DESTINATION "${package_folder}")
# Every release keeps all that the earlier ones had.
write_basic_package_version_file(fewestConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/fewest.pc.in fewest.pc @ONLY)

install(PROGRAMS "${built}/${shared}" DESTINATION "${shared_folder}")
install(FILES "${built}/${static}" TYPE LIB)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/fewest.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(
    FILES "${PROJECT_BINARY_DIR}/fewestConfig.cmake" "${PROJECT_BINARY_DIR}/fewestConfigVersion.cmake"
    DESTINATION "${package_folder}"
)
