// The complex numbers of CuPy's kernels.
#pragma once
#pragma clang system_header

template <class T> class __align__(2 * sizeof(T)) complex {
    T re, im;

public:
    using value_type = T;
    complex() = default;
    GPUTUI_DEVICE complex(T real, T imag = 0) : re(real), im(imag) {}
    template <class Other> GPUTUI_DEVICE complex(const complex<Other>& z) : re(z.real()), im(z.imag()) {}

    GPUTUI_DEVICE T real() const { return re; }
    GPUTUI_DEVICE T imag() const { return im; }
    GPUTUI_DEVICE void real(T value) { re = value; }
    GPUTUI_DEVICE void imag(T value) { im = value; }

    GPUTUI_DEVICE complex operator-() const { return {-re, -im}; }
    GPUTUI_DEVICE complex& operator+=(complex z) { return *this = *this + z; }
    GPUTUI_DEVICE complex& operator-=(complex z) { return *this = *this - z; }
    GPUTUI_DEVICE complex& operator*=(complex z) { return *this = *this * z; }
    GPUTUI_DEVICE complex& operator/=(complex z) { return *this = *this / z; }

    friend GPUTUI_DEVICE complex operator+(complex a, complex b) { return {a.re + b.re, a.im + b.im}; }
    friend GPUTUI_DEVICE complex operator-(complex a, complex b) { return {a.re - b.re, a.im - b.im}; }
    friend GPUTUI_DEVICE complex operator*(complex a, complex b) {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    friend GPUTUI_DEVICE complex operator*(complex a, T b) { return {a.re * b, a.im * b}; }
    friend GPUTUI_DEVICE complex operator*(T a, complex b) { return b * a; }
    friend GPUTUI_DEVICE complex operator/(complex a, T b) { return {a.re / b, a.im / b}; }
    friend GPUTUI_DEVICE complex operator/(complex a, complex b) { return a * conj(b) / norm(b); }
    friend GPUTUI_DEVICE bool operator==(complex a, complex b) { return a.re == b.re && a.im == b.im; }
    friend GPUTUI_DEVICE bool operator!=(complex a, complex b) { return !(a == b); }
};

template <class T> GPUTUI_DEVICE T real(complex<T> z) { return z.real(); }
template <class T> GPUTUI_DEVICE T imag(complex<T> z) { return z.imag(); }
template <class T> GPUTUI_DEVICE T norm(complex<T> z) { return z.real() * z.real() + z.imag() * z.imag(); }
template <class T> GPUTUI_DEVICE T abs(complex<T> z) { return hypot(z.real(), z.imag()); }
template <class T> GPUTUI_DEVICE T arg(complex<T> z) { return atan2(z.imag(), z.real()); }
template <class T> GPUTUI_DEVICE complex<T> conj(complex<T> z) { return {z.real(), -z.imag()}; }
template <class T> GPUTUI_DEVICE complex<T> polar(T size, T angle) { return {size * cos(angle), size * sin(angle)}; }
template <class T> GPUTUI_DEVICE complex<T> exp(complex<T> z) { return polar(exp(z.real()), z.imag()); }
template <class T> GPUTUI_DEVICE complex<T> log(complex<T> z) { return {log(abs(z)), arg(z)}; }
template <class T> GPUTUI_DEVICE complex<T> sqrt(complex<T> z) { return polar(sqrt(abs(z)), arg(z) / 2); }
template <class T, class Power> GPUTUI_DEVICE complex<T> pow(complex<T> z, Power power) {
    return norm(z) ? exp(log(z) * complex<T>(power)) : complex<T>(complex<T>(power) == T(0));
}
