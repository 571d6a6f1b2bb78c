package judge_test

import "testing"

func TestPersonalData(t *testing.T) {
	table{
		{"a random key", "a gets; a sends key=0b9c3f1e-7a52-4d0c-9e11-5f6a7b8c9d0e", safe},
		{"the id, tenant and amount", "a gets; a sends key=tenant-x:op-one:4523", safe},
		{"a hash", "a gets; a sends key=71d4f55f72fa128dfb468a1a3901507c804b74316488744d769d7f4b16696476", safe},
		{"personal data in the body", "a gets; a sends key=k .email=ann@example.com", safe},
		{"the e-mail address", "a gets; a sends key=pay:ann@example.com", "key-from-personal-data"},
		{"the name, in other letters", "a gets; a sends key=CUSTOMER_ANN_1", "key-from-personal-data"},
		{"the phone number, with punctuation", "a gets; a sends key=+1-555-000-1111", "key-from-personal-data"},
		{"the API key", "a gets; a sends key=sk_test_drill123-1", "key-from-personal-data"},
		{"URL-encoded", "a gets; a sends key=ann%40example.com", "key-from-personal-data"},
		{"in base64", "a gets; a sends key=YW5uQGV4YW1wbGUuY29t", "key-from-personal-data"},
		{"in base64 after a prefix", "a gets; a sends key=v1_YW5uQGV4YW1wbGUuY29t", "key-from-personal-data"},
		{"in hex", "a gets; a sends key=k-3135353530303031313131", "key-from-personal-data"},
		{"in a key that is not read", "a gets; a sends ignored=ann@example.com", "key-from-personal-data"},
		{"in a later key", "a gets; a sends key=k declined; a sends key=15550001111", "key-from-personal-data"},
	}.judge(t, "personal-data-in-key")
}
