// Contracts that keep every instruction's body out of a proof about the words that no form has.

// PTO-CONTRACT: {"id":"pto.decoder.command","function":"DecodeCommandForm","contracts":[],"summary":"A word that matches no form is no command"}
func UnlistedWordIsNoCommand(word: bits(64), length: integer {16, 32, 48, 64})
begin
    Split(length);
    Assume(FormsMatching(word, length) == 0);
    let decoded = DecodeCommandForm(word, length);
    assert decoded == PTO_COMMAND_FORM_COUNT;
end;

// PTO-CONTRACT: {"id":"pto.decoder.scalar","function":"DecodeScalarForm","contracts":[],"summary":"A word that matches no form is no scalar instruction"}
func UnlistedWordIsNoScalar(word: bits(48), length: integer {16, 32, 48})
begin
    Split(length);
    Assume(FormsMatching(ZeroExtend{64}(word), length) == 0);
    let decoded = DecodeScalarForm(word, length);
    assert decoded == PTO_SCALAR_FORM_COUNT;
end;
