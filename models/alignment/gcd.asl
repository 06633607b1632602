// Divisibility on 64-bit sizes.

// NDF-BEGIN: PTO-ALIGNMENT-GCD-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// Euclid's loop MUST end for any two 64-bit sizes. A number MUST divide its result exactly when it
// divides both sizes, so that the result is their greatest common divisor, or 0 if both are 0.
// NDF-END: PTO-ALIGNMENT-GCD-001

type ElemSize of integer {0..2^64 - 1};

// 0 is a multiple of everything, and the only multiple of 0.
pure func ElemIsMultiple(size: ElemSize, factor: ElemSize) => boolean
begin
    return if factor == 0 then size == 0 else size MOD factor == 0;
end;

pure func ElemGcd(a: ElemSize, b: ElemSize) => ElemSize
begin
    var x: ElemSize = a;
    var y: ElemSize = b;
    while y != 0 looplimit 2^64 do
        (x, y) = (y, (x MOD y) as ElemSize);
    end;
    return x;
end;
