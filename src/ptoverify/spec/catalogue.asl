// What a proof sees of the catalogue. The forms themselves are added from the units' records.

// `name` has an underscore for each character that is no letter or digit.
type InstructionField of record {name: string, width: integer {0..64}, is_signed: boolean, value: bits(64)};

// One word of one form.
type InstructionForm of record {
    mnemonic: string,
    assembly: string,
    surface: string,
    // Its place in the catalogue of its surface.
    index: integer,
    length: integer {1..64},
    word: bits(64),
    // Whether the record's constraints allow the fields, and whether another form assigns the word.
    is_assigned: boolean,
    is_rivalled: boolean,
    field_count: integer {0..32},
    fields: array [[32]] of InstructionField
};

pure func HasField(form: InstructionForm, name: string) => boolean
begin
    for n = 0 to form.field_count - 1 do
        if form.fields[[n]].name == name then return TRUE; end;
    end;
    return FALSE;
end;

pure func FieldNamed(form: InstructionForm, name: string) => InstructionField
begin
    for n = 0 to form.field_count - 1 do
        if form.fields[[n]].name == name then return form.fields[[n]]; end;
    end;
    unreachable;
end;

// A field's bits, extended with zeros.
pure func FieldBits(form: InstructionForm, name: string) => bits(64)
begin
    return FieldNamed(form, name).value;
end;

// A field's bits, extended with their sign.
pure func SignedField(form: InstructionForm, name: string) => bits(64)
begin
    let field = FieldNamed(form, name);
    return SignExtend{64}(field.value[0 +: field.width]);
end;

pure func FieldIsSet(form: InstructionForm, name: string) => boolean
begin
    return HasField(form, name) && !IsZero(FieldBits(form, name));
end;
