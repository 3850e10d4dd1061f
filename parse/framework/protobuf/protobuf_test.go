package protobuf

import (
	"reflect"
	"testing"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

func TestServices(t *testing.T) {
	const file = `syntax = "proto3"; package shop.v1;
option go_package = "example.com/shop/v1;shoppb";
// service Commented { rpc No(A) returns (A); }
message Item { string service = 1; string rpc = 2; }
service Stock {
  rpc Reserve(Item) returns (Item) { option (http) = { get: "/{rpc}" }; }
  /* rpc Old(Item) returns (Item); */
  rpc Watch(Item) returns (stream Item);
}
service Broken { rpc`
	homes := []string{"api/shop_pb2_grpc", "example.com/shop/v1", "shop.v1"}
	want := []fw.Service{{Package: "shop.v1", Name: "Stock", Methods: []string{"Reserve", "Watch"}, Homes: homes}, {Package: "shop.v1", Name: "Broken", Methods: []string{""}, Homes: homes}}
	if got := services("api/shop.proto", []byte(file)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
