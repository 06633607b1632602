// PTO-PROOF: {"id":"demo.half","requirements":["PTO-DEMO-HALF-001"],"summary":"Half rounds down"}
func HalfRoundsDown(n: integer {0..99})
begin
    assert Half(n) * Half(n) * 4 <= n * n;
end;

// PTO-PROOF: {"id":"demo.bump","summary":"There is always room","expect":{"kind":"cast","function":"Bump"}}
func BumpHasRoom()
begin
    Bump();
end;
