package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

const key = "sk-test-0123456789"

func chunk(delta, finish string) string {
	return fmt.Sprintf("data: {\"choices\":[{\"index\":0,\"delta\":%s,\"finish_reason\":%s}]}\n\n", delta, finish)
}

func named(kind, fields string) string {
	return fmt.Sprintf("event: %s\r\ndata: {\"type\":%q%s}\r\n\r\n", kind, kind, fields)
}

func anthropic(reason string) string {
	return named("message_start", `,"message":{"content":[]}`) + named("ping", "") +
		named("content_block_delta", `,"delta":{"type":"thinking_delta","thinking":"hm"}`) +
		named("content_block_start", `,"content_block":{"type":"text","text":""}`) +
		named("content_block_delta", `,"delta":{"type":"text_delta","text":"hello"}`) +
		named("message_delta", `,"delta":{"stop_reason":"`+reason+`"}`)
}

func fake(t *testing.T, config Config, handle http.HandlerFunc) Client {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	config.BaseURL, config.APIKey = server.URL+"/v1/", key
	client, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func outcome(text string, err error) string {
	if failed, ok := errors.AsType[*Error](err); ok {
		return string(failed.Code)
	}
	return fmt.Sprint(text, err)
}

func TestReplies(t *testing.T) {
	hello, stop, done := chunk(`{"content":"hel"}`, "null")+": alive\n\n"+chunk(`{"content":"lo"}`, "null"), chunk("{}", `"stop"`), "data: [DONE]\n\n"
	for i, c := range []struct {
		provider   Provider
		body, want string
	}{
		{OpenAI, hello + stop + `data: {"choices":[],"usage":{}}` + "\n\n" + done, "hello<nil>"},
		{OpenAI, hello + strings.TrimSpace(stop), "hello<nil>"},
		{OpenAI, `{"choices":[{"message":{"content":"hello"},"finish_reason":"stop"}]}`, "hello<nil>"},
		{OpenAI, chunk(`{"content":"`+key[:9]+`"}`, "null") + chunk(`{"content":"`+key[9:]+`"}`, `"stop"`), strings.Repeat("*", len(key)) + "<nil>"},
		{OpenAI, hello, "PROVIDER_STREAM_INCOMPLETE"},
		{OpenAI, hello + `data: {"choi`, "PROVIDER_STREAM_INCOMPLETE"},
		{OpenAI, hello + chunk("{}", `"length"`) + done, "OUTPUT_TRUNCATED"},
		{OpenAI, chunk(`{"refusal":"no"}`, "null") + stop + done, "PROVIDER_REFUSAL"},
		{OpenAI, hello + chunk("{}", `"content_filter"`) + done, "PROVIDER_REFUSAL"},
		{OpenAI, stop + done, "PROVIDER_EMPTY"},
		{OpenAI, hello + "data: {" + key + "\n\n", "PROVIDER_STREAM_INVALID"},
		{OpenAI, "<html>" + key + "</html>", "PROVIDER_STREAM_INVALID"},
		{OpenAI, hello + `data: {"error":{"message":"` + key + `"}}` + "\n\n", "PROVIDER_ERROR"},
		{OpenAI, strings.Repeat(chunk(`{"content":"`+strings.Repeat("x", 1<<20)+`"}`, "null"), 3), "PROVIDER_OUTPUT_TOO_LARGE"},
		{OpenAI, "data: " + strings.Repeat("x", maxEvent), "PROVIDER_OUTPUT_TOO_LARGE"},
		{Anthropic, anthropic("end_turn") + named("message_stop", ""), "hello<nil>"},
		{Anthropic, `{"type":"message","content":[{"type":"text","text":"hello"}],"stop_reason":"end_turn"}`, "hello<nil>"},
		{Anthropic, anthropic("end_turn"), "PROVIDER_STREAM_INCOMPLETE"},
		{Anthropic, anthropic("max_tokens") + named("message_stop", ""), "OUTPUT_TRUNCATED"},
		{Anthropic, anthropic("refusal") + named("message_stop", ""), "PROVIDER_REFUSAL"},
		{Anthropic, named("error", `,"error":{"type":"overloaded_error","message":"`+key+`"}`), "PROVIDER_ERROR"},
	} {
		text, err := fake(t, Config{Provider: c.provider}, func(w http.ResponseWriter, _ *http.Request) {
			if w.Header().Set("Content-Type", "text/event-stream"); c.body[0] == '{' {
				w.Header().Set("Content-Type", "application/json")
			}
			fmt.Fprint(w, c.body)
		}).Complete(t.Context(), Request{})
		if got := outcome(text, err); got != c.want || strings.Contains(fmt.Sprint(text, err), key) {
			t.Errorf("case %d gives %.100q, %v; want %s", i, text, err, c.want)
		}
	}
}

func TestRequestsAndStatuses(t *testing.T) {
	for provider, want := range map[Provider]string{
		OpenAI:    `/v1/chat/completions|Bearer ` + key + `|||{"model":"m","stream":true,"max_tokens":9,"messages":[{"role":"system","content":"s"},{"role":"user","content":"p"}]}`,
		Anthropic: `/v1/messages||` + key + `|2023-06-01|{"model":"m","stream":true,"max_tokens":9,"system":"s","messages":[{"role":"user","content":"p"}]}`,
	} {
		for status, permanent := range map[int]bool{401: true, 404: true, 307: true, 429: false, 529: false} {
			_, err := fake(t, Config{Provider: provider}, func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if got := strings.Join([]string{r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"), r.Header.Get("Anthropic-Version"), string(body)}, "|"); got != want {
					t.Errorf("the request is %s", got)
				}
				w.Header().Set("Retry-After", "7")
				w.Header().Set("Location", "/moved")
				w.WriteHeader(status)
				_ = json.NewEncoder(w).Encode("bad key " + key)
			}).Complete(t.Context(), Request{"m", "s", "p", 9})
			failed, ok := errors.AsType[*Error](err)
			if !ok || failed.Code != ProviderError || failed.Permanent != permanent || failed.RetryAfter != 7*time.Second || strings.Contains(err.Error(), "bad key") {
				t.Errorf("%d gives %#v", status, err)
			}
		}
	}
}

// Each fake waits until the client hangs up, so a request that is not aborted hangs the test.
func TestLimitsAndCancellationAbortTheRequest(t *testing.T) {
	stall := func(then func()) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			fmt.Fprint(w, chunk(`{"content":"a"}`, "null"))
			_ = http.NewResponseController(w).Flush()
			then()
			<-r.Context().Done()
		}
	}
	for want, config := range map[Code]Config{IdleTimeout: {Provider: OpenAI, IdleTimeout: 20 * time.Millisecond}, Timeout: {Provider: OpenAI, Timeout: 20 * time.Millisecond}} {
		if got := outcome(fake(t, config, stall(func() {})).Complete(t.Context(), Request{})); got != string(want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := fake(t, Config{Provider: OpenAI}, stall(cancel)).Complete(ctx, Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gives %v", err)
	}
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	if got := outcome(fake(t, Config{Provider: OpenAI}, hangUp).Complete(t.Context(), Request{})); got != string(Unreachable) {
		t.Errorf("no response gives %s", got)
	}
}

func TestBadSettingsAreRefusedAndNotRepeated(t *testing.T) {
	for _, c := range []Config{
		{Provider: key, BaseURL: "https://model.invalid", APIKey: key},
		{Provider: OpenAI, BaseURL: key, APIKey: key},
		{Provider: OpenAI, BaseURL: "ftp://model.invalid", APIKey: key},
		{Provider: OpenAI, BaseURL: "https://u:" + key + "@model.invalid", APIKey: key},
		{Provider: OpenAI, BaseURL: "https://model.invalid?k=" + key, APIKey: key},
		{Provider: OpenAI, BaseURL: "https://model.invalid#", APIKey: key},
		{Provider: OpenAI, BaseURL: "https://model.invalid", APIKey: key + "\nX: y"},
	} {
		if _, err := New(c); outcome("", err) != string(ConfigInvalid) || strings.Contains(err.Error(), key) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

func TestSpentQuotasAndRefusalsArePermanent(t *testing.T) {
	const spent, declined, passing = "PROVIDER_ERROR true true", "PROVIDER_REFUSAL true false", "PROVIDER_ERROR false false"
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{429, `{"error":{"type":"insufficient_quota","code":null}}`, spent},
		{429, `{"error":{"code":"project_spend_limit_exceeded"}}`, spent},
		{429, `{"error":{"code":429,"type":"insufficient_quota"}}`, spent},
		{429, `{"type":"error","error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}`, spent},
		{400, `{"type":"error","error":{"type":"invalid_request_error","message":"Your credit balance is too low to access the API"}}`, spent},
		{429, `{"error":{"message":"You exceeded your current quota, please check your plan"}}`, spent},
		{429, `[{"error":{"code":429,"message":"You exceeded your current quota. Please retry in 9s.","details":[{"quotaId":"RequestsPerDay"}]}}]`, spent},
		{429, `[{"error":{"code":429,"message":"You exceeded your current quota.","details":[{"quotaId":"RequestsPerMinute"}]}}]`, passing},
		{402, ``, spent},
		{200, `data: {"error":{"code":"credit_balance_exhausted"}}` + "\n\n", spent},
		{200, named("error", `,"error":{"type":"billing_error"}`), spent},
		{400, `{"error":{"code":"content_filter"}}`, declined},
		{200, chunk(`{"refusal":"no"}`, `"stop"`), declined},
		{200, anthropic("refusal") + named("message_stop", ""), declined},
		{429, `{"error":{"code":"rate_limit_exceeded","message":"not insufficient_quota"}}`, passing},
		{429, `{"type":"error","error":{"type":"rate_limit_error"}}`, passing},
		{503, `{"error":"busy"}`, passing},
		{200, named("error", `,"error":{"type":"overloaded_error"}`), passing},
	} {
		_, err := fake(t, Config{Provider: OpenAI}, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}).Complete(t.Context(), Request{})
		if failed, ok := errors.AsType[*Error](err); !ok || fmt.Sprintf("%s %v %v", failed.Code, failed.Permanent, failed.QuotaSpent) != c.want {
			t.Errorf("%d %s gives %#v, want %s", c.status, c.body, err, c.want)
		}
	}
}
