"""Run by generation_files.py: writes a Llama model for llama.cpp, in float32 and in Q4_0."""

import sys

import gguf
import transformers

model = transformers.AutoModelForCausalLM.from_pretrained(sys.argv[1]).float()
config = model.config
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
head_size = config.hidden_size // config.num_attention_heads

for folder, kind in (("fp32", "F32"), ("int4", "Q4_0")):
    writer = gguf.GGUFWriter(f"{sys.argv[2]}/{folder}/model.gguf", "llama")
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_vocab_size(config.vocab_size)
    writer.add_tokenizer_model("none")
    for name, parameter in model.named_parameters():
        weights = parameter.detach().numpy()
        if "q_proj" in name or "k_proj" in name:
            # llama.cpp turns neighbours, where the model turns one half against the other.
            halves = weights.reshape(-1, 2, head_size // 2, config.hidden_size)
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        stored = gguf.GGMLQuantizationType[kind if weights.ndim == 2 else "F32"]
        own_name = names.get_name(name, try_suffixes=(".weight",))
        writer.add_tensor(own_name, gguf.quants.quantize(weights, stored), raw_dtype=stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
