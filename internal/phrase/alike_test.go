package phrase

import "testing"

func TestAlikeTextsAreToldAsOne(t *testing.T) {
	for want, texts := range map[string][]string{
		"No reply.\nthe log":                   {"No reply.\nthe log", "No reply.\nthe log"},
		"No reply.":                            {"No reply.\none log", "No reply.\nanother log"},
		"watched for (1s, 2.5s).":              {"watched for 1s.", "watched for 2.5s.", "watched for 1s."},
		"(worker a, worker b) got 503":         {"worker a got 503", "worker b got 503"},
		"GET /v1/things/(t_1, t_2, t_3, …)/id": {"GET /v1/things/t_1/id", "GET /v1/things/t_2/id", "GET /v1/things/t_3/id", "GET /v1/things/t_4/id"},
	} {
		for _, text := range texts {
			if Form(text) != Form(texts[0]) {
				t.Errorf("%q and %q are not taken to be alike", text, texts[0])
			}
		}
		if got := Join(texts); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOtherWordsKeepTextsApart(t *testing.T) {
	if Form("the fault reset never fired") == Form("the fault hang never fired") {
		t.Error("two faults are taken to be alike")
	}
}
