package content

// Memo remembers what was worked out from a text, so that the copies of one mail have their body read once.
type Memo[K comparable, V any] map[K]V

// Of returns the value for a key, and calls work only the first time.
func (m Memo[K, V]) Of(key K, work func() V) V {
	value, known := m[key]
	if !known {
		value = work()
		m[key] = value
	}
	return value
}
