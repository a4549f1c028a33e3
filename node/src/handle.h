#pragma once

#include <napi.h>

#include <memory>

// JavaScript holds the core's objects through handles, in private fields that only the package
// reads.
namespace webnn::node {

class Handle {
 public:
  static Napi::Value wrap(Napi::Env env, std::shared_ptr<void> object, std::size_t bytes = 0);
  static Handle& of(const Napi::Value& value) { return *value.As<Napi::External<Handle>>().Data(); }

  template <class Object>
  std::shared_ptr<Object> share() const {
    return std::static_pointer_cast<Object>(object_);
  }
  template <class Object>
  Object& get() const {
    return *static_cast<Object*>(object_.get());
  }

  // Tells V8 how much native memory the handle keeps alive, so that it collects in time.
  void weigh(const Napi::Value& self, std::size_t bytes);
  std::size_t bytes() const { return bytes_; }

 private:
  static void release_collected(Napi::Env env);
  void set_bytes(Napi::Env env, std::size_t bytes);

  std::shared_ptr<void> object_;
  std::size_t bytes_ = 0;
  Napi::Reference<Napi::Value> weak_self_;
};

}  // namespace webnn::node
