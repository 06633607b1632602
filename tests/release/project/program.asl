// PTO-TEST: {"id":"DEMO-HALF","requirements":["PTO-DEMO-HALF-001"]}
func main() => integer
begin
    println Half(7);
    assert Half(7) == 3;
    return 0;
end;
