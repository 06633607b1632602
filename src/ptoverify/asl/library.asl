// The ASL1 standard library, built on primitives.asl. A failure in here is reported at the call.

// Numbers

pure func Min(a: integer, b: integer) => integer
begin return if b < a then b else a; end;

pure func Min(a: real, b: real) => real
begin return if b < a then b else a; end;

pure func Max(a: integer, b: integer) => integer
begin return if b > a then b else a; end;

pure func Max(a: real, b: real) => real
begin return if b > a then b else a; end;

pure func Abs(x: integer) => integer
begin return Max(x, -x); end;

pure func Abs(x: real) => real
begin return Max(x, -x); end;

pure func IsEven(x: integer) => boolean
begin return !IsOdd(x); end;

pure func IsOdd(x: integer) => boolean
begin return x MOD 2 != 0; end;

pure func CeilLog2(x: integer) => integer
begin return FloorLog2(2 * x - 1); end;

pure func FloorPow2(x: integer) => integer
begin return 1 << FloorLog2(x); end;

pure func CeilPow2(x: integer) => integer
begin return if x == 0 then 1 else 1 << CeilLog2(x); end;

pure func IsPow2(x: integer) => boolean
begin return x > 0 && x == FloorPow2(x); end;

pure func RoundUp(x: real) => integer
begin return -RoundDown(-x); end;

pure func RoundTowardsZero(x: real) => integer
begin return if x < 0.0 then RoundUp(x) else RoundDown(x); end;

// The root to `precision` significant bits, and one more bit that is set if any were lost.
pure func SqrtRounded(x: real, precision: integer) => real
begin
    assert precision >= 1 && x >= 0.0;
    if x == 0.0 then return x; end;
    let unit = 2.0 ^ ((ILog2(x) DIVRM 2) - (precision - 1));
    let square = x / (unit * unit);
    var digits: integer = 0;
    for position = precision - 1 downto 0 do
        let candidate = digits + (1 << position);
        if Real(candidate * candidate) <= square then digits = candidate; end;
    end;
    let sticky = if Real(digits * digits) == square then 0.0 else 0.5;
    return (Real(digits) + sticky) * unit;
end;

// Alignment

pure func IsAlignedSize(x: integer, size: integer) => boolean
begin
    assert size >= 1;
    return x == (x DIVRM size) * size;
end;

pure func AlignDownSize(x: integer, size: integer) => integer
begin
    assert size >= 1 && x >= 0;
    return x - (x MOD size);
end;

pure func AlignUpSize(x: integer, size: integer) => integer
begin
    assert size >= 1 && x >= 0;
    return x + (-x MOD size);
end;

pure func IsAlignedP2(x: integer, power: integer) => boolean
begin return IsAlignedSize(x, 1 << power); end;

pure func AlignDownP2(x: integer, power: integer) => integer
begin return AlignDownSize(x, 1 << power); end;

pure func AlignUpP2(x: integer, power: integer) => integer
begin return AlignUpSize(x, 1 << power); end;

pure func IsAlignedSize{N}(x: bits(N), size: integer {1..2^N}) => boolean
begin return UInt(x) MOD size == 0; end;

pure func AlignDownSize{N}(x: bits(N), size: integer {1..2^N}) => bits(N)
begin return x - (UInt(x) MOD size); end;

pure func AlignUpSize{N}(x: bits(N), size: integer {1..2^N}) => bits(N)
begin return x + (-UInt(x) MOD size); end;

pure func IsAlignedP2{N}(x: bits(N), power: integer {0..N}) => boolean
begin return x == AlignDownP2(x, power); end;

pure func AlignDownP2{N}(x: bits(N), power: integer {0..N}) => bits(N)
begin return x AND LSL(Ones{N}, power); end;

pure func AlignUpP2{N}(x: bits(N), power: integer {0..N}) => bits(N)
begin return Zeros{N} - AlignDownP2(Zeros{N} - x, power); end;

// ASLRef fails on a power of N in these two, where it takes an empty slice past the top bit.
pure func AlignDown{N}(x: bits(N), power: integer {1..N}) => bits(N)
begin
    assert power < N;
    return AlignDownP2(x, power);
end;

pure func AlignUp{N}(x: bits(N), power: integer {1..N}) => bits(N)
begin
    assert power < N || IsZero(x);
    return AlignUpP2(x, power);
end;

// Bit-vectors

pure func Len{N}(x: bits(N)) => integer {N}
begin return N; end;

pure func Ones{N}() => bits(N)
begin return Zeros{N} - 1; end;

pure func IsZero{N}(x: bits(N)) => boolean
begin return Zeros{N} == x; end;

pure func IsOnes{N}(x: bits(N)) => boolean
begin return IsZero(NOT x); end;

pure func ReplicateBit{N}(zero: boolean) => bits(N)
begin return Zeros{N} - (if zero then 0 else 1); end;

pure func Replicate{N, M}(x: bits(M)) => bits(N)
begin
    var copies = Zeros{N};
    for count = 1 to N DIV M do
        copies = LSL(copies, M) OR ZeroExtend{N}(x);
    end;
    return copies;
end;

pure func Extend{N, M}(x: bits(M), unsigned: boolean) => bits(N)
begin
    if unsigned then return ZeroExtend{N}(x); end;
    return SignExtend{N}(x);
end;

pure func BitCount{N}(x: bits(N)) => integer {0..N}
begin
    var ones: integer = 0;
    for position = 1 to N do
        ones = ones + UInt(x[position - 1]);
    end;
    return ones as integer {0..N};
end;

pure func HighestSetBit{N}(x: bits(N)) => integer {-1..N - 1}
begin return (if IsZero(x) then -1 else HighestSetBitNZ(x)) as integer {-1..N - 1}; end;

pure func HighestSetBitNZ{N}(x: bits(N)) => integer {0..N - 1}
begin return FloorLog2(UInt(x)) as integer {0..N - 1}; end;

pure func LowestSetBit{N}(x: bits(N)) => integer {0..N}
begin return if IsZero(x) then N else LowestSetBitNZ(x); end;

pure func LowestSetBitNZ{N}(x: bits(N)) => integer {0..N - 1}
begin return HighestSetBitNZ(x AND (Zeros{N} - x)); end;

pure func CountLeadingZeroBits{N}(x: bits(N)) => integer {0..N}
begin return (N - (HighestSetBit(x) + 1)) as integer {0..N}; end;

pure func CountLeadingSignBits{N}(x: bits(N)) => integer {0..N - 1}
begin
    assert N >= 2;
    return (CountLeadingZeroBits(x XOR ASR(x, N)) - 1) as integer {0..N - 1};
end;

// Shifts and rotations. The `_C` forms also give the last bit that was moved out.

pure func ROR{N}(x: bits(N), amount: integer) => bits(N)
begin
    assert amount >= 0;
    let turn = amount MOD Max(N, 1);
    return LSR(x, turn) OR LSL(x, N - turn);
end;

pure func ROL{N}(x: bits(N), amount: integer) => bits(N)
begin
    assert amount >= 0;
    let turn = amount MOD Max(N, 1);
    return LSL(x, turn) OR LSR(x, N - turn);
end;

pure func LSL_C{N}(x: bits(N), amount: integer) => (bits(N), bit)
begin return (LSL(x, amount), LSL(x :: '0', amount - 1)[N]); end;

pure func LSR_C{N}(x: bits(N), amount: integer) => (bits(N), bit)
begin return (LSR(x, amount), LSR('0' :: x, amount - 1)[0]); end;

pure func ASR_C{N}(x: bits(N), amount: integer) => (bits(N), bit)
begin return (ASR(x, amount), ASR(x, amount - 1)[0]); end;

pure func ROR_C{N}(x: bits(N), amount: integer) => (bits(N), bit)
begin
    assert amount >= 1;
    let turned = ROR(x, amount);
    return (turned, (turned :: '0')[N]);
end;

pure func ROL_C{N}(x: bits(N), amount: integer) => (bits(N), bit)
begin
    assert amount >= 1;
    let turned = ROL(x, amount);
    return (turned, ('0' :: turned)[0]);
end;
