// Which commands a block must have in order to commit. The header is any at all, of up to sixteen B.IOT and four B.IOS.
//
// `pto.tile.*` say what a block with its page's commands does, and these say that no other block commits.
// What the tiles hold does not matter here, so the checks of tiles and the operations themselves are hidden.

type Presence of enumeration {Presence_Never, Presence_Optional, Presence_Required};

// Some pages leave open how the operands are spread over B.IOT.
constant ANY_BINDINGS = -1;

type Schema of record {bindings: integer, sources: integer, destinations: integer, scalars: Presence, attributes: Presence};

pure func SchemaWith(bindings: integer, sources: integer, scalars: Presence) => Schema
begin
    return Schema {bindings = bindings, sources = sources, destinations = 1, scalars = scalars, attributes = Presence_Optional};
end;

// From the pages' block compositions.
pure func SchemaOf(name: string) => Schema
begin
    var schema: Schema;
    case name of
        when "TCI", "TTRI", "TEXPANDS" => schema = SchemaWith(1, 0, Presence_Optional);
        when "TABS", "TNEG", "TNOT", "TRELU", "TEXP", "TLOG", "TRECIP", "TSQRT", "TRSQRT", "TCVT", "TROWEXPAND", "TCOLEXPAND",
             "TROWSUM", "TROWPROD", "TROWMAX", "TROWMIN", "TROWARGMAX", "TROWARGMIN",
             "TCOLSUM", "TCOLPROD", "TCOLMAX", "TCOLMIN", "TCOLARGMAX", "TCOLARGMIN" => schema = SchemaWith(1, 1, Presence_Never);
        when "TADDS", "TSUBS", "TMULS", "TDIVS", "TREMS", "TANDS", "TORS", "TXORS", "TSHLS", "TSHRS", "TMAXS", "TMINS", "TCMPS",
             "TQUANT", "TDEQUANT", "TIMG2COL" => schema = SchemaWith(1, 1, Presence_Optional);
        when "TSELS" => schema = SchemaWith(1, 2, Presence_Optional);
        when "TFMA", "TSEL" => schema = SchemaWith(2, 3, Presence_Never);
        when "TTRANS", "TFILLPAD", "TEXTRACT", "TSORT" => schema = SchemaWith(ANY_BINDINGS, 1, Presence_Optional);
        when "TCONCAT", "TINSERT", "TMRGSORT" => schema = SchemaWith(ANY_BINDINGS, 2, Presence_Optional);
        when "TPARTADD", "TPARTMUL", "TPARTMAX", "TPARTMIN" =>
            schema = SchemaWith(ANY_BINDINGS, 2, Presence_Never);
            schema.attributes = Presence_Never;
        when "GMOV" => schema = SchemaWith(1, 1, Presence_Optional);
        when "MGATHER" => schema = SchemaWith(1, 1, Presence_Required);
        when "MGATHER_MASK", "MSCATTER" => schema = SchemaWith(1, 2, Presence_Required);
        when "MGATHER_CAS", "MSCATTER_MASK" => schema = SchemaWith(2, 3, Presence_Required);
        otherwise => schema = SchemaWith(1, 2, Presence_Never);
    end;
    if name IN {"TQUANT", "TDEQUANT", "THISTOGRAM"} then schema.attributes = Presence_Required; end;
    if name IN {"MSCATTER", "MSCATTER_MASK"} then schema.destinations = 0; end;
    if name == "TSORT" then schema.destinations = 2; end;
    return schema;
end;

// The header's B.IOT. It is terminated if the last of them, and no other, has the mark L.
type Stream of record {bindings: integer, sources: integer, destinations: integer, is_terminated: boolean, has_one_mask: boolean};

readonly func BoundStream() => Stream
begin
    var stream = Stream {bindings = 0, sources = 0, destinations = 0, is_terminated = FALSE, has_one_mask = TRUE};
    var (mask, has_ended) = ('0000', FALSE);
    for slot = 0 to PTO_BUNDLE_TILE_BINDING_COUNT - 1 do
        let binding = _BundleTileBindings[[slot]];
        if binding.valid then
            stream.has_one_mask = stream.has_one_mask && (stream.bindings == 0 || binding.pe_mask == mask);
            stream.bindings = stream.bindings + 1;
            stream.sources = stream.sources + (if binding.source0_valid then 1 else 0) + (if binding.source1_valid then 1 else 0);
            stream.destinations = stream.destinations + (if binding.destination_valid then 1 else 0);
            stream.is_terminated = binding.last && !has_ended;
            (mask, has_ended) = (binding.pe_mask, has_ended || binding.last);
        end;
    end;
    return stream;
end;

readonly func BindsASharedTile() => boolean
begin
    var binds = FALSE;
    for slot = 0 to 3 do binds = binds || _BundleSharedBindings[[slot]].valid; end;
    return binds;
end;

// An invariant of the state: only a commit consumes a B.IOS.
readonly func NoSharedBindingIsConsumed() => boolean
begin
    var holds = TRUE;
    for slot = 0 to 3 do holds = holds && !_BundleSharedBindings[[slot]].consumed; end;
    return holds;
end;

// A block whose only B.IOT were for no PE commits whatever else it has: see `pto.tile.no-pe`.
func AssumeBlockTakesPart(selector: TileSelector)
begin
    Assume(TileBindingsNameAPe() && NoSharedBindingIsConsumed());
    Assume(!_BundleZeroParticipationSeen || BoundStream().bindings > 0 || BindsASharedTile());
    // The blocks of `pto.finding.cube-layout`.
    Assume(!_BundleDataAttributesPresent || !IsCubeLayoutCode(_BundleDataAttributes.data_layout));
    StageOperation(selector);
end;

pure func IsAllowed(is_present: boolean, presence: Presence) => boolean
begin
    return presence != (if is_present then Presence_Never else Presence_Required);
end;

// The blocks of `pto.finding.empty-scalars`, and of `pto.finding.split-operands`.
func AssumeSchemaUndisputed(name: string)
begin
    let scalars = _BundleScalarBindings[[0]];
    let is_open = name IN {"TAND", "TOR", "TXOR", "TSHL", "TSHR", "TEXP", "TLOG", "TRECIP", "TSQRT", "TRSQRT", "TGATHER", "TSCATTER"};
    if is_open || name IN {"TADD", "TSUB", "TMUL", "TDIV", "TREM", "TMAX", "TMIN", "TABS", "TNEG", "TNOT", "TRELU", "THISTOGRAM"} then
        Assume(!scalars.valid || scalars.source0 + scalars.source1 + scalars.source2 + scalars.destination > 0);
    end;
    if is_open || name == "TIMG2COL" then
        let (stream, schema) = (BoundStream(), SchemaOf(name));
        Assume(stream.bindings <= 1 || stream.sources != schema.sources || stream.destinations != 1);
    end;
end;

func AssertOnlySchemaCommits(selector: TileSelector, schema: Schema)
begin
    AssumeBlockTakesPart(selector);
    let (stream, has_scalars) = (BoundStream(), _BundleScalarBindings[[0]].valid);
    let (has_attributes, has_others) = (_BundleDataAttributesPresent, BindsASharedTile() || _BundleFixedPointAttributes.valid);
    if !ExecuteBundleTileOperation() then return; end;
    assert stream.is_terminated && stream.has_one_mask;
    assert stream.sources == schema.sources && stream.destinations == schema.destinations;
    assert schema.bindings IN {ANY_BINDINGS, stream.bindings};
    assert IsAllowed(has_scalars, schema.scalars);
    assert IsAllowed(has_attributes, schema.attributes);
    assert !has_others;
end;

// PTO-PROOF: {"id":"pto.schema.elements","forms":"T(?!LOAD|STORE|MOV|PREFETCH|MATMUL|GEMV)[A-Z2]+","covers":true,"requirements":["PTO-B-IOT-STREAM-001"],"partial":true,"contracts":[],"hidden":["SetFault","ResolveBundle*","ExecuteTileInstruction*","RollBack*","Finalize*","BundleTileInstructionOperands","BundleOperationGPRBindingValuesLegal","TileSource*","TileDescriptor*","Tile*Match","*ShapeMatches","Tile*Nonzero","TilePredicateValuesLegal","TileOperandsLegal_*"],"bounds":["not the blocks of the recorded findings"],"summary":"commits only with the commands that its page lists"}
func ElementBlockHasItsSchema(record_name: string, record_mode: integer, record_function: integer)
begin
    AssumeSchemaUndisputed(record_name);
    AssertOnlySchemaCommits((32 * record_mode + record_function) as TileSelector, SchemaOf(record_name));
end;

// PTO-PROOF: {"id":"pto.schema.transfer","forms":"GMOV|M(GATHER|SCATTER).*","covers":true,"requirements":["PTO-B-IOT-STREAM-001"],"partial":true,"contracts":[],"hidden":["SetFault","ResolveBundle*","RollBack*","Finalize*","BundleOperationGPRBindingValuesLegal","TileSource*","TileDescriptor*","TilePredicateValuesLegal","TileOperandsLegal_*","GMOV","MGATHER*","MSCATTER*"],"bounds":["not the blocks of the recorded findings"],"summary":"commits only with the commands that its page lists"}
func TransferHasItsSchema(record_name: string, record_function: integer)
begin
    AssertOnlySchemaCommits((TRANSFER + record_function) as TileSelector, SchemaOf(record_name));
end;
