// Widen can fail only in a size: the cast fails for n = 65.
func Widen(x: bits(8), n: integer) => integer
begin
    return UInt(ZeroExtend{n as integer {8..64}}(x));
end;

func main() => integer begin return Widen('0000 0000', 65); end;
