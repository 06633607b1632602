// The tile data types, as the instruction pages describe them.

pure func IsTypeCode(code: bits(5)) => boolean
begin
    return UInt(code) IN {0..14, 16..20, 24..28};
end;

pure func TypeOfCode(code: bits(5)) => TileDataType
begin
    case UInt(code) of
        when 0 => return TileDataType_FP64;
        when 1 => return TileDataType_FP32;
        when 2 => return TileDataType_TF32;
        when 3 => return TileDataType_HF32;
        when 4 => return TileDataType_FP16;
        when 5 => return TileDataType_BF16;
        when 6 => return TileDataType_HiF8;
        when 7 => return TileDataType_E4M3;
        when 8 => return TileDataType_E5M2;
        when 9 => return TileDataType_E3M2;
        when 10 => return TileDataType_E2M3;
        when 11 => return TileDataType_E2M1X2;
        when 12 => return TileDataType_E1M2X2;
        when 13 => return TileDataType_E8M0;
        when 14 => return TileDataType_HiF4X2;
        when 16 => return TileDataType_S64;
        when 17 => return TileDataType_S32;
        when 18 => return TileDataType_S16;
        when 19 => return TileDataType_S8;
        when 20 => return TileDataType_S4X2;
        when 24 => return TileDataType_U64;
        when 25 => return TileDataType_U32;
        when 26 => return TileDataType_U16;
        when 27 => return TileDataType_U8;
        otherwise => return TileDataType_U4X2;
    end;
end;

pure func TypeWidth(data_type: TileDataType) => integer {4, 8, 16, 32, 64}
begin
    case data_type of
        when TileDataType_FP64, TileDataType_S64, TileDataType_U64 => return 64;
        when TileDataType_FP32, TileDataType_TF32, TileDataType_HF32, TileDataType_S32, TileDataType_U32 => return 32;
        when TileDataType_FP16, TileDataType_BF16, TileDataType_S16, TileDataType_U16 => return 16;
        when TileDataType_E2M1X2, TileDataType_E1M2X2, TileDataType_HiF4X2, TileDataType_S4X2, TileDataType_U4X2 =>
            return 4;
        otherwise => return 8;
    end;
end;

pure func IsSignedType(data_type: TileDataType) => boolean
begin
    return data_type IN {TileDataType_S64, TileDataType_S32, TileDataType_S16, TileDataType_S8};
end;

// The eight scalar integer types.
pure func IsIntegerType(data_type: TileDataType) => boolean
begin
    return IsSignedType(data_type) || data_type IN {TileDataType_U64, TileDataType_U32, TileDataType_U16, TileDataType_U8};
end;

// Those, and the two of 4 bits.
pure func IsIntegral(data_type: TileDataType) => boolean
begin
    return IsIntegerType(data_type) || data_type IN {TileDataType_S4X2, TileDataType_U4X2};
end;

// Three floating types.
pure func IsCommonFloatType(data_type: TileDataType) => boolean
begin
    return data_type IN {TileDataType_FP32, TileDataType_FP16, TileDataType_BF16};
end;

// Those, and the integers of 16 and 32 bits.
pure func IsOneOfSevenTypes(data_type: TileDataType) => boolean
begin
    return IsCommonFloatType(data_type)
        || data_type IN {TileDataType_S32, TileDataType_U32, TileDataType_S16, TileDataType_U16};
end;

// Those, and the integers of 8 bits.
pure func IsOneOfNineTypes(data_type: TileDataType) => boolean
begin
    return IsOneOfSevenTypes(data_type) || data_type IN {TileDataType_S8, TileDataType_U8};
end;

// Eight floating types.
pure func IsFloatType(data_type: TileDataType) => boolean
begin
    return IsCommonFloatType(data_type)
        || data_type IN {TileDataType_FP64, TileDataType_TF32, TileDataType_HF32, TileDataType_E4M3, TileDataType_E5M2};
end;

// The sixteen arithmetic types.
pure func IsArithmeticType(data_type: TileDataType) => boolean
begin
    return IsIntegerType(data_type) || IsFloatType(data_type);
end;

// An element lies in the low bits of a 64-bit carrier. This clears the others.
pure func ElementBits(carrier: Word, data_type: TileDataType) => Word
begin
    case TypeWidth(data_type) of
        when 4 => return ZeroExtend{64}(carrier[3:0]);
        when 8 => return ZeroExtend{64}(carrier[7:0]);
        when 16 => return ZeroExtend{64}(carrier[15:0]);
        when 32 => return ZeroExtend{64}(carrier[31:0]);
        otherwise => return carrier;
    end;
end;

// An integer element, extended to 64 bits as its type says.
pure func Extended(carrier: Word, data_type: TileDataType) => Word
begin
    case data_type of
        when TileDataType_S8 => return SignExtend{64}(carrier[7:0]);
        when TileDataType_S16 => return SignExtend{64}(carrier[15:0]);
        when TileDataType_S32 => return SignExtend{64}(carrier[31:0]);
        otherwise => return ElementBits(carrier, data_type);
    end;
end;

// TF32 and HF32 keep 10 and 11 bits of a 23-bit fraction. The 6-bit types fill their byte with zeros.
pure func IsValidEncoding(carrier: Word, data_type: TileDataType) => boolean
begin
    case data_type of
        when TileDataType_TF32 => return IsZero(carrier[12:0]);
        when TileDataType_HF32 => return IsZero(carrier[11:0]);
        when TileDataType_E3M2, TileDataType_E2M3 => return IsZero(carrier[7:6]);
        otherwise => return TRUE;
    end;
end;
