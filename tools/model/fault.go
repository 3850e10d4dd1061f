package model

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The names, in an error's type or code, of failures that waiting does not end.
var (
	spentQuotas = []string{
		// OpenAI sends these with HTTP 429, as it does a rate limit.
		"insufficient_quota", "credit_balance_exhausted", "billing_hard_limit_reached", "billing_not_active",
		"organization_usage_limit_exceeded", "organization_spend_limit_exceeded", "project_spend_limit_exceeded", "api_key_spend_limit_exceeded",
		// Anthropic's; the second comes with HTTP 429 and the type rate_limit_error.
		"billing_error", "enforced_spend_limit_reached",
	}
	refusals = []string{"content_filter", "content_policy_violation", "invalid_prompt"}
)

var (
	perDay       = regexp.MustCompile(`(?i)per.?day`)
	passingLimit = regexp.MustCompile(`(?i)per.?minute|retry in|retryDelay`)
)

// lastingFault returns the failure that a provider's error object names, if it is a spent
// quota or a refusal, and otherwise nil. Nothing of the object is repeated.
func lastingFault(object json.RawMessage) *Error {
	var fault struct {
		Type, Code, Message string
		Details             struct {
			Code string `json:"error_code"`
		}
	}
	_ = json.Unmarshal(object, &fault) // servers differ in these fields, and those that fit are still read
	among := func(names []string) bool {
		return slices.Contains(names, fault.Type) || slices.Contains(names, fault.Code) || slices.Contains(names, fault.Details.Code)
	}
	switch {
	// Anthropic has no code for an empty balance, or for a limit that the user set.
	case among(spentQuotas), strings.HasPrefix(fault.Message, "Your credit balance is too low"), strings.HasPrefix(fault.Message, "You have reached your specified"):
		return quotaSpent()
	// Google words every limit so, and names its period in the details.
	case strings.HasPrefix(fault.Message, "You exceeded your current quota") && (perDay.Match(object) || !passingLimit.Match(object)):
		return quotaSpent()
	case among(refusals):
		return refused()
	}
	return nil
}

func quotaSpent() *Error {
	return &Error{Code: ProviderError, Message: "the account's quota is spent; add credit, or raise its limit", Permanent: true, QuotaSpent: true}
}

func refused() *Error {
	return &Error{Code: Refusal, Message: "the model declined the request; word it differently", Permanent: true}
}

func statusError(response *http.Response) *Error {
	const longestBody = 64 << 10
	var body struct{ Error json.RawMessage }
	content, _ := io.ReadAll(io.LimitReader(response.Body, longestBody))
	content = bytes.TrimPrefix(bytes.TrimSpace(content), []byte("[")) // Google puts it in an array
	_ = json.NewDecoder(bytes.NewReader(content)).Decode(&body)       // with no such body, the status decides
	if err := lastingFault(body.Error); err != nil {
		return err
	}
	status, advice, permanent := response.StatusCode, "check the model's name and the base URL", true
	switch {
	case status == http.StatusPaymentRequired:
		return quotaSpent()
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		advice = "check the API key"
	case status == http.StatusTooManyRequests:
		advice, permanent = "wait, or check the account's limits", false
	case status >= 500 || status == http.StatusRequestTimeout || status == http.StatusConflict:
		advice, permanent = "try again", false
	case status/100 == 3:
		advice = "redirects are not followed, so set the base URL to the final address"
	}
	err := failure(ProviderError, "the provider answered HTTP %d; %s", status, advice)
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // zero if there is none
	err.Permanent, err.RetryAfter = permanent || response.Header.Get("X-Should-Retry") == "false", time.Duration(seconds)*time.Second
	return err
}
