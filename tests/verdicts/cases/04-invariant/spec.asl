// SetAndRead breaks the invariant for a while, and fails for 65.
var _Limit: integer {0..255};
var _Table: array [[65]] of bits(8);

readonly func Entry(i: integer) => bits(8) begin return _Table[[i]]; end;

readonly func LastEntry() => bits(8) begin return Entry(_Limit); end;

func SetAndRead(limit: integer {0..255}) => bits(8)
begin
    _Limit = limit;
    let last = LastEntry();
    _Limit = 0;
    return last;
end;
