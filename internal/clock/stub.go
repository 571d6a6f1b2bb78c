package clock

import "encoding/binary"

// addendAt is where the number of seconds to add lies, between the stubs. All of them fit into 64 bytes.
const addendAt = 32

// stubs holds x86-64 code for each function of the vDSO from which Go takes the time of day.
// The code is told how many bytes from its start the real function and the number are.
var stubs = []struct {
	symbol string
	at     uint64
	code   func(toReal, toNumber int64) []byte
}{
	{"__vdso_clock_gettime", 0, func(toReal, toNumber int64) []byte {
		code := []byte{0x85, 0xff}                     // test edi, edi: CLOCK_REALTIME is 0
		code = refer(code, toReal, 0x0f, 0x85)         // jnz real
		code = append(code, 0x56)                      // push rsi
		code = refer(code, toReal, 0xe8)               // call real
		code = append(code, 0x5e)                      // pop rsi
		code = refer(code, toNumber, 0x48, 0x8b, 0x15) // mov rdx, [number]
		return append(code, 0x48, 0x01, 0x16, 0xc3)    // add [rsi], rdx; ret
	}},
	{"__vdso_gettimeofday", addendAt + 8, func(toReal, toNumber int64) []byte {
		code := []byte{0x57}                           // push rdi
		code = refer(code, toReal, 0xe8)               // call real
		code = append(code, 0x5f)                      // pop rdi
		code = refer(code, toNumber, 0x48, 0x8b, 0x15) // mov rdx, [number]
		code = append(code, 0x48, 0x85, 0xff, 0x74, 3) // test rdi, rdi; jz to the ret
		return append(code, 0x48, 0x01, 0x17, 0xc3)    // add [rdi], rdx; ret
	}},
}

// refer appends an instruction that ends in the distance to a place, which is given from the code's start.
func refer(code []byte, to int64, instruction ...byte) []byte {
	code = append(code, instruction...)
	return binary.LittleEndian.AppendUint32(code, uint32(to-int64(len(code)+4)))
}
