// Catch2 for the C++ tests: Debian 12 has its second version, and Debian 13 its third.
#pragma once

#include <string>

#if __has_include(<catch2/catch.hpp>)
#include <catch2/catch.hpp>

inline auto containing(const std::string& text) { return Catch::Contains(text); }
#else
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

inline auto containing(const std::string& text) { return Catch::Matchers::ContainsSubstring(text); }
#endif
