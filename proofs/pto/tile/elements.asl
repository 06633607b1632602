// What the two-operand element operations compute. Floating point is left to the profile's hooks.

pure func Magnitude(value: Word) => Word
begin
    return if value[63] == '1' then Zeros{64} - value else value;
end;

pure func Negated(value: Word, negate: boolean) => Word
begin
    return if negate then Zeros{64} - value else value;
end;

// The operands are extended to 64 bits. The result is right in the element's own.
pure func IntegerResult(operation: TileBinaryOperation, data_type: TileDataType, x: Word, y: Word) => Word
begin
    let signed = IsSignedType(data_type);
    let (top, bottom) = (if signed then Magnitude(x) else x, if signed then Magnitude(y) else y);
    let unlike = signed && x[63] != y[63];
    let below = if signed then SInt(x) < SInt(y) else UInt(x) < UInt(y);
    let count = UInt(y[5:0]) MOD TypeWidth(data_type);
    case operation of
        when TileBinary_ADD => return x + y;
        when TileBinary_SUB => return x - y;
        when TileBinary_MUL => return (UInt(x) * UInt(y))[63:0];
        when TileBinary_MAX => return if below then y else x;
        when TileBinary_MIN => return if below then x else y;
        when TileBinary_AND => return x AND y;
        when TileBinary_OR => return x OR y;
        when TileBinary_XOR => return x XOR y;
        when TileBinary_SHL => return LSL(x, count);
        when TileBinary_SHR => return if signed then ASR(x, count) else LSR(x, count);
        // The quotient is rounded towards zero.
        when TileBinary_DIV => return if IsZero(y) then y else Negated((UInt(top) DIVRM UInt(bottom))[63:0], unlike);
        // The remainder is that of a quotient rounded down, so it has the divisor's sign.
        when TileBinary_REM =>
            if IsZero(y) then return y; end;
            let rest = Negated((UInt(top) MOD UInt(bottom))[63:0], signed && x[63] == '1');
            return if unlike && !IsZero(rest) then rest + y else rest;
    end;
end;

func FloatResult(operation: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word) => (Word, bits(5))
begin
    var hook: FloatingBinaryOperation;
    case operation of
        when TileBinary_ADD => hook = FloatingBinary_ADD;
        when TileBinary_SUB => hook = FloatingBinary_SUB;
        when TileBinary_MUL => hook = FloatingBinary_MUL;
        when TileBinary_DIV => hook = FloatingBinary_DIV;
        when TileBinary_REM =>
            return (TileProfileFloatingModulo(data_type, a, b), TileProfileFloatingModuloFlags(data_type, a, b));
        otherwise =>
            let (-, chosen, invalid) = HardwareNumericFloatingMinMax(operation == TileBinary_MAX, data_type, a, b);
            return (chosen, '0000' :: FlagBit(invalid));
    end;
    return ScalarFPBinaryProfile(hook, NumericRound_RNE, TileDataTypeToEncoding(data_type), a, b);
end;

