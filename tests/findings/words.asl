// Instruction words for the programs beside this file.

func Issue(word: bits(32))
begin
    let status = ExecutePTOInstruction(ZeroExtend{64}(word), 32);
    assert status == PTOInstruction_Executed;
end;

func StartByteLoad()
begin
    Issue(0xd8011181[31:0]);
end;

func SetDimension(dimension: integer {0..2}, value: integer {0..65535})
begin
    Issue(value[11:0] :: Zeros{6} :: dimension[1:0] :: value[16:12] :: '1000011');
end;

// On one PE: a destination unless the size code is 0, and the first registers as sources. Then BSTOP.
func BindAndStop(size_code: integer {0..10}, sources: integer {0..2})
begin
    let second = if sources == 2 then '000001' else '000000';
    Issue(second :: Zeros{6} :: '1' :: size_code[3:0] :: (6 - sources)[2:0] :: '001' :: '00' :: '0010011');
    Issue(1[31:0]);
end;
