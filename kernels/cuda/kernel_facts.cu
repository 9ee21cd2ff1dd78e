// Follows a manifest's source, so that the compiler tells what its kernel takes. The source's
// macros are still defined, so no name here is one that a macro is likely to have.
namespace assay {

// clang-format off
// As CudaTakes numbers them.
template <class Type_, bool = __is_enum(Type_)> struct Takes_ { static constexpr int kind_ = 5; };
template <class Type_> struct Takes_<Type_, true> { static constexpr int kind_ = 2; };
template <class Type_> struct Takes_<Type_ *, false> { static constexpr int kind_ = 1; };
#define ASSAY_TAKES(Type_, code_) template <> struct Takes_<Type_> { static constexpr int kind_ = code_; };
#define ASSAY_WHOLE(Type_) ASSAY_TAKES(signed Type_, 2) ASSAY_TAKES(unsigned Type_, 3)
ASSAY_WHOLE(char) ASSAY_WHOLE(short) ASSAY_WHOLE(int) ASSAY_WHOLE(long) ASSAY_WHOLE(long long)
ASSAY_TAKES(char, 2) ASSAY_TAKES(bool, 3) ASSAY_TAKES(float, 4) ASSAY_TAKES(double, 4)

template <int... codes_> struct Codes_;
template <class... Types_>
__device__ Codes_<8 * sizeof(Types_) + Takes_<Types_>::kind_...> *codes_of(void (*)(Types_...));
template <class Codes> __global__ void tell() {}

template <int index_, class First_, class... Rest_> struct Nth_ : Nth_<index_ - 1, Rest_...> {};
template <class First_, class... Rest_> struct Nth_<0, First_, Rest_...> { typedef First_ Type; };
template <int index_, class... Types_>
__device__ Nth_<index_, Types_...> nth_of(void (*)(Types_...));

// Each becomes whichever type of number it is to initialise. A real one becomes no whole one.
template <bool> struct Only_;
template <> struct Only_<true> { typedef int Yes_; };
template <int least_kind_> struct Number_ {
    double value_;
    template <class Type_, int kind_ = Takes_<Type_>::kind_,
              typename Only_<kind_ >= least_kind_ && kind_ <= 4>::Yes_ = 0>
    __device__ operator Type_() const { return kind_ == 4 ? (Type_)value_ : (Type_)(long long)value_; }
};
typedef Number_<2> Whole;
typedef Number_<4> Real;
// clang-format on

} // namespace assay
