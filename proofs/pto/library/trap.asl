// What raising a fault may change: the record of the trap in the ring that takes it, and control.

type TrapFootprint of record {
    ring: AccessControlRing,
    ring_bits: bits(4),
    pc: Word,
    fault: FaultCode,
    address: Word,
    context: TrapContext,
    registers: array [[65536]] of Word,
    asynchronous: boolean,
    argument_valid: boolean,
    argument: Word,
    cause: bits(24),
    number: TrapNumber
};

// Ring 0 takes its own faults, and ring 1 those of all others.
pure func HandlingRing(ring: AccessControlRing) => AccessControlRing
begin
    return if ring == 0 then 0 else 1;
end;

readonly func BeforeTrap() => TrapFootprint
begin
    let handler = HandlingRing(_CurrentACR);
    return TrapFootprint {
        ring = _CurrentACR, ring_bits = _SystemRegisters.core_state[3:0], pc = _PC,
        fault = _LastFault, address = _FaultAddress, context = _TrapContexts[[handler]],
        registers = _ExtendedSystemRegisters, asynchronous = _ACRTrapAsynchronous[[handler]],
        argument_valid = _ACRTrapArgumentValid[[handler]], argument = _ACRTrapArgument0[[handler]],
        cause = _ACRTrapCause[[handler]], number = _ACRTrapNumber[[handler]]
    };
end;

// Asserts that a trap was taken, to restart where it began, and takes it back. Whatever then
// differs from before is an effect beyond raising the fault.
func UndoTrap(before: TrapFootprint)
begin
    let handler = HandlingRing(before.ring);
    assert _LastFault != Fault_None && _CurrentACR == handler;
    assert _TrapContexts[[handler]].valid && _TrapContexts[[handler]].tpc == before.pc;

    // Of the extended registers, a trap writes the handler's saved-context window alone.
    let register = ARBITRARY: integer {0..65535};
    assert (register - 4096 * handler) IN {0x0f00, 0x0f40..0x0f4e}
        || _ExtendedSystemRegisters[[register]] == before.registers[[register]];

    (_CurrentACR, _SystemRegisters.core_state[3:0], _PC) = (before.ring, before.ring_bits, before.pc);
    (_LastFault, _FaultAddress) = (before.fault, before.address);
    (_TrapContexts[[handler]], _ExtendedSystemRegisters) = (before.context, before.registers);
    _ACRTrapAsynchronous[[handler]] = before.asynchronous;
    _ACRTrapArgumentValid[[handler]] = before.argument_valid;
    _ACRTrapArgument0[[handler]] = before.argument;
    _ACRTrapCause[[handler]] = before.cause;
    _ACRTrapNumber[[handler]] = before.number;
end;
