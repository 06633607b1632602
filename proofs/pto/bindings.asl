// The commands that bind a block's operands.

pure func ScalarBindingWord(destination: bits(5), first: bits(5), second: bits(5), third: bits(5)) => bits(32)
begin
    return third :: '00' :: second :: first :: '000' :: destination :: '0010011';
end;

// PTO-PROOF: {"id":"pto.binding.scalar","requirements":["PTO-B-IOR-BINDING-001"],"summary":"B.IOR binds absolute registers alone, once in a header, and is marked present even if all are zero"}
func ScalarBindingIsAbsolute(destination: bits(5), first: bits(5), second: bits(5), third: bits(5))
begin
    let absolute = IsAbsoluteRegister(destination) && IsAbsoluteRegister(first)
        && IsAbsoluteRegister(second) && IsAbsoluteRegister(third);
    let before = Snapshot();
    if RetiresOrRaises{32}(ScalarBindingWord(destination, first, second, third),
                           CommandFaultDue(absolute, InBlockHeader() && !_BundleScalarBindings[[0]].valid)) then
        let bound = _BundleScalarBindings[[0]];
        assert bound.valid && bound.destination == UInt(destination) && bound.source0 == UInt(first)
            && bound.source1 == UInt(second) && bound.source2 == UInt(third);
        AssertUnchanged(before, _BundleScalarBindings[[0]]);
    end;
end;

// Modes 1 to 4 select one PE, and 5 to 7 the first two, three and four. PE 0 is the top bit.
pure func MaskOfMode(mode: bits(3)) => bits(4)
begin
    let n = UInt(mode);
    return FlagBit(n IN {1, 5..7}) :: FlagBit(n IN {2, 5..7}) :: FlagBit(n IN {3, 6, 7}) :: FlagBit(n IN {4, 7});
end;

// Size code 1 is one cell of 128 bytes, and each further code doubles it.
pure func BytesOfSizeCode(code: integer {0..15}) => integer
begin
    var bytes: integer = 0;
    for n = 1 to 12 do
        if code == n then bytes = 64 * 2 ^ n; end;
    end;
    return bytes;
end;

// The fields of B.IOT. A size of zero means that there is no destination.
type TileBindingFields of record {
    sources: integer {0..2},
    first: bits(6),
    second: bits(6),
    size: bits(4),
    hand: bits(2),
    mode: bits(3),
    last: boolean
};

pure func TileBindingWord(fields: TileBindingFields) => bits(32)
begin
    return (if fields.sources == 2 then fields.second else Zeros{6}) :: (if fields.sources > 0 then fields.first else Zeros{6})
        :: FlagBit(fields.last) :: fields.size :: (6 - fields.sources)[2:0] :: fields.mode :: fields.hand :: '0010011';
end;

// A local tile has at most 64 KiB, and a word must bind something.
pure func TileBindingIsAssigned(fields: TileBindingFields) => boolean
begin
    return UInt(fields.size) <= 10 && (fields.sources > 0 || !IsZero(fields.size));
end;

// PTO-PROOF: {"id":"pto.binding.tile","requirements":["PTO-B-IOT-STREAM-001","PTO-TILE-CAPACITY-PER-PE"],"summary":"B.IOT joins a stream that is still open and has the same mask, in the first free place, with its size code and mask kept apart"}
func TileBindingJoinsTheStream(fields: TileBindingFields)
begin
    Assume(fields.mode != '000');
    Split(fields.sources);
    Split(IsZero(fields.size));
    let mask = MaskOfMode(fields.mode);
    var (closed, agrees, full) = (FALSE, TRUE, TRUE);
    var place: BundleTileBindingIndex = 0;
    for n = PTO_BUNDLE_TILE_BINDING_COUNT - 1 downto 0 do
        let earlier = _BundleTileBindings[[n]];
        if earlier.valid then
            (closed, agrees) = (closed || earlier.last, agrees && earlier.pe_mask == mask);
        else
            (place, full) = (n, FALSE);
        end;
    end;
    let fault = OrTileFault(CommandFaultDue(TileBindingIsAssigned(fields), InBlockHeader() && !closed),
                            agrees && !full && (IsZero(fields.size) || !MovesLocalToShared()));
    let before = Snapshot();
    if RetiresOrRaises{32}(TileBindingWord(fields), fault) then
        let bound = _BundleTileBindings[[place]];
        assert bound.valid && bound.pe_mask == mask && bound.last == fields.last;
        assert bound.source0_valid == (fields.sources > 0) && (bound.source0_valid ==> bound.source0 == UInt(fields.first));
        assert bound.source1_valid == (fields.sources > 1) && (bound.source1_valid ==> bound.source1 == UInt(fields.second));
        assert bound.destination_valid == !IsZero(fields.size) && bound.destination_size == UInt(fields.size)
            && (bound.destination_valid ==> bound.destination_hand == fields.hand)
            && !bound.destination_allocated_by_bundle;
        AssertUnchanged(before, _BundleTileBindings[[place]]);
    end;
end;

// These two moves have a shared destination, and so no local one.
readonly func MovesLocalToShared() => boolean
begin
    return _BundleOperation.valid && _BundleOperation.operation_class == BundleOperation_TileMemory
        && _BundleOperation.selector_valid && UInt(_BundleOperation.selector[4:0]) IN {9, 10};
end;

func AssertBindsNoPe(word: bits(32), assigned: boolean)
begin
    let seen = _BundleZeroParticipationSeen || InBlockHeader();
    let before = Snapshot();
    if RetiresOrRaises{32}(word, CommandFaultDue(assigned, TRUE)) then
        assert _BundleZeroParticipationSeen == seen;
        AssertUnchanged(before, _BundleZeroParticipationSeen);
        Cover(!_BundleActive);
    end;
end;

// PTO-PROOF: {"id":"pto.binding.tile-no-pe","requirements":["PTO-B-IOT-STREAM-001"],"summary":"With mode 000, B.IOT retires anywhere and binds nothing"}
func TileBindingWithoutPeIsInert(given: TileBindingFields)
begin
    var fields = given;
    fields.mode = '000';
    Split(fields.sources);
    AssertBindsNoPe(TileBindingWord(fields), TileBindingIsAssigned(fields));
end;

pure func SharedBindingWord(register: bits(8), size: bits(4), mode: bits(3)) => bits(32)
begin
    return '0000' :: register :: '0' :: size :: '001' :: mode :: '000010011';
end;

// PTO-PROOF: {"id":"pto.binding.shared-no-pe","requirements":["PTO-B-IOS-SHARED-STATE-001"],"summary":"With mode 000, B.IOS retires anywhere and binds nothing"}
func SharedBindingWithoutPeIsInert(register: bits(8), size: bits(4))
begin
    AssertBindsNoPe(SharedBindingWord(register, size, '000'), UInt(size) <= 12);
end;

// PTO-PROOF: {"id":"pto.binding.shared","requirements":["PTO-B-IOS-SHARED-STATE-001","PTO-TILE-CAPACITY-PER-PE"],"summary":"B.IOS binds any of the 256 shared tiles once, under the block's mask, in the first free place"}
func SharedBindingIsAbsolute(register: bits(8), size: bits(4), mode: bits(3))
begin
    Assume(mode != '000');
    let mask = MaskOfMode(mode);
    var (agrees, repeated, full) = (TRUE, FALSE, TRUE);
    var place: integer {0..3} = 0;
    for n = 0 to PTO_BUNDLE_TILE_BINDING_COUNT - 1 do
        agrees = agrees && (_BundleTileBindings[[n]].valid ==> _BundleTileBindings[[n]].pe_mask == mask);
    end;
    for n = 3 downto 0 do
        let earlier = _BundleSharedBindings[[n]];
        if earlier.valid then
            (repeated, agrees) = (repeated || earlier.shared_id == register, agrees && earlier.pe_mask == mask);
        else
            (place, full) = (n, FALSE);
        end;
    end;
    let placed = InBlockHeader() && (!agrees || (!repeated && !full));
    let before = Snapshot();
    if RetiresOrRaises{32}(SharedBindingWord(register, size, mode),
                           OrTileFault(CommandFaultDue(UInt(size) <= 12, placed), agrees)) then
        let bound = _BundleSharedBindings[[place]];
        assert bound.valid && !bound.consumed && bound.shared_id == register && bound.size_code == UInt(size)
            && bound.pe_mask == mask;
        AssertUnchanged(before, _BundleSharedBindings[[place]]);
    end;
end;
