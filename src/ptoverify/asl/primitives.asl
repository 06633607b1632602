// The library functions that are operators: each back end implements them under these names.

pure func UInt{N}(x: bits(N)) => integer {0..2^N - 1}
begin pragma primitive; end;

pure func SInt{N}(x: bits(N)) => integer {-(2^N DIVRM 2)..(2^N - 1) DIVRM 2}
begin pragma primitive; end;

pure func Zeros{N}() => bits(N)
begin pragma primitive; end;

pure func ZeroExtend{N, M}(x: bits(M)) => bits(N)
begin pragma primitive; end;

pure func SignExtend{N, M}(x: bits(M)) => bits(N)
begin pragma primitive; end;

pure func LSL{N}(x: bits(N), amount: integer) => bits(N)
begin pragma primitive; end;

pure func LSR{N}(x: bits(N), amount: integer) => bits(N)
begin pragma primitive; end;

pure func ASR{N}(x: bits(N), amount: integer) => bits(N)
begin pragma primitive; end;

pure func FloorLog2(x: integer) => integer
begin pragma primitive; end;

pure func Real(x: integer) => real
begin pragma primitive; end;

pure func RoundDown(x: real) => integer
begin pragma primitive; end;

pure func ILog2(x: real) => integer
begin pragma primitive; end;
