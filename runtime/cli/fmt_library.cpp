// Compiles {fmt} into the binary. Its shared library would load the shared libstdc++, a sixth of the time to start.
#include <fmt/format-inl.h>

template auto fmt::detail::thousands_sep_impl<char>(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl<char>(locale_ref) -> char;
#if FMT_VERSION / 10000 == 10
template void fmt::detail::vformat_to<char>(buffer<char>&, string_view, vformat_args<char>::type, locale_ref);
#endif
