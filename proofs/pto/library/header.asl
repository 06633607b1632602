// The words of a tile block.

pure func TileStartWord(selector: TileSelector, type_code: bits(5)) => bits(32)
begin
    let opcode = if selector < TRANSFER then 0x19181 else if IsTransfer(selector) then 0x11181 else 0x31181;
    return type_code :: selector[6:0] :: opcode[19:0];
end;

pure func TileAttributesWord(fields: BundleDataAttributes) => bits(32)
begin
    let flags = FlagBit(fields.saturating) :: FlagBit(fields.canonicalize);
    return fields.comparison_mode :: fields.pad_value :: flags :: fields.data_type :: '00' :: fields.rounding_mode
        :: '001' :: fields.data_layout :: '0100011';
end;

// B.FPATR with every field zero.
constant PLAIN_PRODUCT_WORD = 0x2023[31:0];

// The value is an immediate, added to the zero register.
pure func TileDimensionWord(dimension: integer {0..2}, value: Coordinate) => bits(32)
begin
    return value[11:0] :: '000000' :: dimension[1:0] :: value[16:12] :: '1000011';
end;

pure func TileScalarsWord(block: TileBlock) => bits(32)
begin
    return block.scalars[[2]][4:0] :: '00' :: block.scalars[[1]][4:0] :: block.scalars[[0]][4:0] :: '000'
        :: block.scalar_destination[4:0] :: '0010011';
end;

// B.IOT spells one PE, or the first two, three or four. Any other mask gives the mode of no PE.
pure func ModeOfMask(mask: bits(4)) => bits(3)
begin
    case mask of
        when '1000' => return '001';
        when '0100' => return '010';
        when '0010' => return '011';
        when '0001' => return '100';
        when '1100' => return '101';
        when '1110' => return '110';
        when '1111' => return '111';
        otherwise => return '000';
    end;
end;

pure func TileOperandsWord(selector: TileSelector, block: TileBlock, sources: integer {0..3}, slot: integer {0..1}) => bits(32)
begin
    let (count, last) = (Min(sources - 2 * slot, 2), slot == DestinationSlot(sources));
    let writes = last && HasDestination(selector);
    let first = if count > 0 then block.sources[[2 * slot]] else 0;
    let second = if count > 1 then block.sources[[1]] else 0;
    return second[5:0] :: first[5:0] :: FlagBit(last) :: (if writes then block.size_code else 0)[3:0] :: (6 - count)[2:0]
        :: ModeOfMask(block.mask) :: (if writes then block.hand else '00') :: '0010011';
end;

func TileWordExecutes(word: bits(32)) => boolean
begin
    return ExecutePTOInstruction(ZeroExtend{64}(word), 32) == PTOInstruction_Executed;
end;

// Runs a block's words up to BSTOP, or up to the first that is rejected.
func HeaderExecutes(selector: TileSelector, sources: integer {0..3}, block: TileBlock) => boolean
begin
    if !TileWordExecutes(TileStartWord(selector, block.type_code)) then return FALSE; end;
    if block.has_attributes && !TileWordExecutes(TileAttributesWord(block.attributes)) then return FALSE; end;
    if selector >= MATRIX && !TileWordExecutes(PLAIN_PRODUCT_WORD) then return FALSE; end;
    for n = 0 to 2 do
        if block.has_dimension[[n]] && !TileWordExecutes(TileDimensionWord(n, block.dimensions[[n]])) then return FALSE; end;
    end;
    for slot = 0 to DestinationSlot(sources) do
        if !TileWordExecutes(TileOperandsWord(selector, block, sources, slot)) then return FALSE; end;
    end;
    return !block.has_scalars || TileWordExecutes(TileScalarsWord(block));
end;

func BlockExecutes(selector: TileSelector, sources: integer {0..3}, block: TileBlock) => boolean
begin
    return HeaderExecutes(selector, sources, block) && TileWordExecutes(1[31:0]);
end;
