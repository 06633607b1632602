// The two maps of a five-bit register code, stated on the state itself.

// As a source, 0 is zero, 1-23 are the PE's registers, 24-27 the T queue and 28-31 the U queue.
// The specification's own reading is checked against that and then passed on, which spares the
// solver a comparison of two equal shifters or adders with differently written inputs.
readonly func SourceValue(code: bits(5)) => Word
begin
    let value = ReadScalarRegisterOperand(UInt(code));
    case code of
        when '00000' => assert IsZero(value);
        when '110xx' => assert value == _TQueue[[UInt(code) - 24]];
        when '111xx' => assert value == _UQueue[[UInt(code) - 28]];
        otherwise => assert value == _PEGPRs[[_CurrentMemoryAgent]][[UInt(code)]];
    end;
    return value;
end;

readonly func SourceIsReady(code: bits(5)) => boolean
begin
    case code of
        when '110xx' => return _TQueueValid[[UInt(code) - 24]];
        when '111xx' => return _UQueueValid[[UInt(code) - 28]];
        otherwise => return TRUE;
    end;
end;

pure func IsAbsoluteRegister(code: bits(5)) => boolean
begin
    return UInt(code) <= 23;
end;

// As a destination, 1-23 are the registers, 30 pushes U, 31 pushes T, and the others discard.
func DeliverResult(code: bits(5), value: Word)
begin
    if UInt(code) IN {1..23} then _PEGPRs[[_CurrentMemoryAgent]][[UInt(code)]] = value; end;
    for age = 3 downto 0 do
        if UInt(code) == 30 then
            _UQueue[[age]] = if age == 0 then value else _UQueue[[age - 1]];
            _UQueueValid[[age]] = age == 0 || _UQueueValid[[age - 1]];
        elsif UInt(code) == 31 then
            _TQueue[[age]] = if age == 0 then value else _TQueue[[age - 1]];
            _TQueueValid[[age]] = age == 0 || _TQueueValid[[age - 1]];
        end;
    end;
end;

// Unless it is due a fault, the word delivers these two results in order and changes nothing else.
// The caller works them out beforehand, so that every source is read before any write.
func AssertDeliversBoth{N}(word: bits(N), fault: FaultCode, first: bits(5), first_value: Word,
                           second: bits(5), second_value: Word)
begin
    let before = Snapshot();
    DeliverResult(first, first_value);
    DeliverResult(second, second_value);
    let delivered = Snapshot();
    Restore(before);
    if RetiresOrRaises{N}(word, fault) then AssertUnchanged(delivered); end;
    Cover(fault == Fault_None);
end;

func AssertDelivers{N}(word: bits(N), fault: FaultCode, destination: bits(5), value: Word)
begin
    AssertDeliversBoth{N}(word, fault, destination, value, '00000', value);
end;

// For an instruction that may stand anywhere, and whose only condition is that its sources are ready.
readonly func SourceFault(left: bits(5), right: bits(5)) => FaultCode
begin
    return FaultDue(TRUE, SourceIsReady(left) && SourceIsReady(right));
end;

readonly func SourceFault(source: bits(5)) => FaultCode
begin
    return SourceFault(source, source);
end;

// The result of a word operation: the low half, with its sign extended.
pure func AsWordResult(value: Word) => Word
begin
    return SignExtend{64}(value[31:0]);
end;
