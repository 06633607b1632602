// Down(3) passes its recursion limit.
func Down(n: integer {0..3}) recurselimit 3
begin
    if n > 0 then Step((n - 1) as integer {0..2}); end;
end;

func Step(n: integer {0..2})
begin
    Down(n);
end;

func Entry(n: integer {0..3}) begin Down(n); end;

func main() => integer begin Entry(3); return 0; end;
