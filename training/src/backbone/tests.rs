//! Takes a tiny Llama through every stage.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use billet::language::backbone::{Backbone, PromptEncoder};
use billet::language::prompt::Piece;
use billet::language::vocabulary::{self, Token};
use billet::runtime::Bundle;
use rand::RngExt;
use serde_json::{Value, json};
use tch::{Device, Kind, Tensor};
use tempfile::TempDir;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

use super::batch::Batch;
use super::model::Model;
use super::recipe::{Batching, Recipe};
use super::source::{Ingredient, Mixture, Portion, stream};
use super::*;
use crate::nn::onnx::Weights;
use crate::nn::tests::{largest_difference, runtime};

const CODES: u16 = 8;
const WORDS: [&str; 8] = ["Ġof", "Ġthe", "ĠCapital", "Ġhouse", "ĠPARENTHESIS", "Ġunusually", "Ġonce", "Ġtwice"];

/// Byte-level BPE that builds each of `WORDS` from its left.
fn tokenizer() -> Value {
    let mut pieces: Vec<String> = ByteLevel::alphabet().into_iter().map(String::from).collect();
    pieces.sort();
    let mut merges = Vec::new();
    for word in WORDS {
        for (end, letter) in word.char_indices().skip(1) {
            let piece = format!("{}{letter}", &word[..end]);
            if !pieces.contains(&piece) {
                merges.push(json!([&word[..end], letter]));
                pieces.push(piece);
            }
        }
    }
    let vocab: Value = pieces.into_iter().zip(0..).collect();
    let split = json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": true});
    json!({"version": "1.0", "pre_tokenizer": split, "model": {"type": "BPE", "vocab": vocab, "merges": merges}})
}

fn write_pretrained(folder: &Path) {
    let tokenizer = tokenizer();
    let config = json!({"model_type": "llama", "hidden_size": 64, "num_hidden_layers": 3, "num_attention_heads": 4,
        "num_key_value_heads": 2, "rms_norm_eps": 1e-5, "rope_scaling": null});
    let random = |rows, columns| Tensor::randn([rows, columns], (Kind::Float, Device::Cpu)) * 0.1;
    let ones = || Tensor::ones(64, (Kind::Float, Device::Cpu));
    let pieces = tokenizer["model"]["vocab"].as_object().unwrap().len() as i64;
    let mut tensors = vec![("embed_tokens".to_owned(), random(pieces, 64) * 5.0), ("norm".to_owned(), ones())];
    for layer in 0..3 {
        let attention = [("q", 64), ("k", 32), ("v", 32), ("o", 64)];
        tensors
            .extend(attention.map(|(name, rows)| (format!("layers.{layer}.self_attn.{name}_proj"), random(rows, 64))));
        let mlp = [("gate", 96, 64), ("up", 96, 64), ("down", 64, 96)];
        tensors.extend(
            mlp.map(|(name, rows, columns)| (format!("layers.{layer}.mlp.{name}_proj"), random(rows, columns))),
        );
        tensors.extend(["input", "post_attention"].map(|name| (format!("layers.{layer}.{name}_layernorm"), ones())));
    }
    let tensors: Vec<_> = tensors.into_iter().map(|(name, tensor)| (format!("model.{name}.weight"), tensor)).collect();
    Tensor::write_safetensors(&tensors, folder.join("model.safetensors")).unwrap();
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
}

/// Asks for a code once or twice.
struct Repeat;

fn repeat(code: u16, times: usize) -> Example {
    let (code, word) = (vocabulary::code(code), [" Once", " twice of the house"][times - 1]);
    let prompt =
        vec![Piece::Cad(vocabulary::TEXT), Piece::Cad(code), Piece::Text(word.into()), Piece::Cad(vocabulary::ANSWER)];
    Example { prompt, answer: [vec![code; times], vec![vocabulary::END]].concat() }
}

impl Source for Repeat {
    fn draw(&self, rng: &mut Rng, _: Split) -> Option<Example> {
        rng.random_bool(0.9).then(|| repeat(rng.random_range(0..CODES), rng.random_range(1..=2)))
    }
}

impl Source for Example {
    fn draw(&self, _: &mut Rng, _: Split) -> Option<Example> {
        Some(self.clone())
    }
}

fn ingredient(source: impl Source + 'static) -> Ingredient {
    Ingredient { name: "test".into(), portion: Portion { share: 1.0, weight: 1.0 }, source: Box::new(source) }
}

/// Holds the tuned model, and a bundle for each way of storing it.
static TUNED: LazyLock<TempDir> = LazyLock::new(|| {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path();
    write_pretrained(folder);
    let recipe: Recipe = toml::from_str(&format!(
        "export = 'fp32'
         sources = {{}}
         backbone = {{ name = '{}', layers = 2, pieces = 280, survey = 0, adapter_steps = 20 }}
         lora = {{ rank = 8, alpha = 8, tune_codes = true }}
         batch = {{ rows = 4, row_tokens = 48, held_out = 1, repeat_when_starved = false }}
         schedule = {{ steps = 200, learning_rate = 1e-2, reports = 1 }}",
        folder.display()
    ))
    .unwrap();
    let codebook = Tensor::eye(CODES.into(), (Kind::Float, Device::Cpu));
    let model = prepare::adapt(&recipe.backbone, &[" once twice".into()], codebook, folder).unwrap();
    model.save(&folder.join(PREPARED_FILE)).unwrap();
    let (model, mixture) = (Model::load(&folder.join(PREPARED_FILE)).unwrap(), Mixture(vec![ingredient(Repeat)]));
    tune::tune(model, &mixture, &recipe, Device::Cpu, folder, false).unwrap().save(&folder.join(TUNED_FILE)).unwrap();
    let model = Model::load(&folder.join(TUNED_FILE)).unwrap();
    export::write(&model, Weights::Fp32, &folder.join("fp32")).unwrap();
    export::write(&model, Weights::Int8, &folder.join("int8")).unwrap();
    home
});

fn exported(storage: &str) -> Backbone {
    Backbone::load(&runtime(), &Bundle::open(TUNED.path().join(storage)).unwrap()).unwrap()
}

/// The trainer's logits before each token of an answer, from the last of several copies packed into a row.
fn trainers_logits(example: &Example) -> Tensor {
    let model = Model::load(&TUNED.path().join(TUNED_FILE)).unwrap();
    let shape = Batching { rows: 1, row_tokens: 40, held_out: 0, repeat_when_starved: false };
    let source = ingredient(example.clone());
    let batch =
        Batch::draw(|_| &source, &model.encoder().unwrap(), &shape, Split::Training, &mut stream(0, 0)).unwrap();
    assert!(batch.examples > 1);
    let length = example.answer.len() as i64;
    model.llama.forward(&batch.inputs(), &[]).0.narrow(0, (batch.examples as i64 - 1) * length, length)
}

#[test]
fn the_exported_model_has_learnt_its_task() {
    assert!(fs::read_to_string(TUNED.path().join("curves.csv")).unwrap().contains(",1,test exact"));
    let backbone = exported("int8");
    for example in (0..CODES).flat_map(|code| [repeat(code, 1), repeat(code, 2)]) {
        let (mut state, mut logits) = backbone.start(&example.prompt).unwrap();
        for &token in &example.answer {
            assert_eq!(Tensor::from_slice(&logits).argmax(0, false).int64_value(&[]), i64::from(token));
            logits = backbone.advance(&mut state, &[(0, token)]).unwrap().row(0).to_vec();
        }
    }
}

#[test]
fn branching_rows_in_the_cache_agree_with_the_trainers_full_pass() {
    let prompt = repeat(3, 2).prompt;
    // These tokens were never trained on, and how far rounding moves their logits varies with the random start.
    for (storage, tolerance) in [("fp32", 1e-4), ("int8", 0.2)] {
        let backbone = exported(storage);
        let check = |answer: &[Token], logits: &[f32]| {
            let example = Example { prompt: prompt.clone(), answer: [answer, &[vocabulary::END]].concat() };
            let expected = trainers_logits(&example).get(-1);
            let scale = expected.abs().max().double_value(&[]);
            assert!(
                largest_difference(&Tensor::from_slice(logits), &expected) < tolerance * scale,
                "{storage} {answer:?}"
            );
        };
        let (mut state, logits) = backbone.start(&prompt).unwrap();
        check(&[], &logits);
        let mut answers: Vec<Vec<Token>> = vec![Vec::new()];
        for rows in [&[(0, 9), (0, 385), (0, 300)][..], &[(2, 386), (0, 10), (0, 11)], &[(2, 387), (0, 12)]] {
            let logits = backbone.advance(&mut state, rows).unwrap();
            answers = rows.iter().map(|&(parent, token)| [&answers[parent][..], &[token]].concat()).collect();
            answers.iter().zip(logits.rows()).for_each(|(answer, row)| check(answer, &row.to_vec()));
        }
    }
}

#[test]
fn an_exported_model_is_read_back_as_it_was() {
    let tuned = Model::load(&TUNED.path().join(TUNED_FILE)).unwrap();
    let read = |storage| import::read(&TUNED.path().join(storage), tuned.codebook.copy());
    let (source, shape) =
        (ingredient(Repeat), Batching { rows: 2, row_tokens: 40, held_out: 0, repeat_when_starved: false });
    let batch =
        Batch::draw(|_| &source, &tuned.encoder().unwrap(), &shape, Split::Training, &mut stream(0, 0)).unwrap();
    let [before, after] = [&tuned, &read("int8").unwrap()].map(|model| model.llama.forward(&batch.inputs(), &[]).0);
    assert!(largest_difference(&before, &after) < 1e-3);
    assert!(read("fp32").is_err());
}

#[test]
fn misuse_of_the_exported_model_is_an_error() {
    let backbone = exported("int8");
    assert!(backbone.start(&[]).is_err());
    let too_long = backbone.start(&[Piece::Text("é".repeat(billet::limits::PROMPT_TOKENS))]);
    assert!(matches!(too_long, Err(billet::Error::Limit(_))));
    let (mut state, _) = backbone.start(&repeat(0, 1).prompt).unwrap();
    for rows in [&[][..], &[(1, 9)], &[(0, vocabulary::code(CODES))]] {
        assert!(backbone.advance(&mut state, rows).is_err());
    }
    assert!(backbone.advance(&mut state, &[(0, 9)]).is_ok());
}

#[test]
fn no_two_codes_share_an_id_even_if_their_vectors_are_equal() {
    let (folder, options) = (tempfile::tempdir().unwrap(), (Kind::Float, Device::Cpu));
    let table = Tensor::randn([12, 16], options);
    let mut rows = adapters::align(&Tensor::ones([12, 4], options), &table, &table, 5, folder.path()).unwrap();
    rows.sort();
    assert_eq!(rows, (0..12).collect::<Vec<_>>());
}

#[test]
fn trimming_keeps_surveyed_and_common_words_and_spells_out_the_rest() {
    let trimmed = trim::trim(&tokenizer(), &[" TWICE".into()], 356).unwrap();
    let [whole, short] =
        [tokenizer().to_string().into_bytes(), trimmed.tokenizer].map(|json| PromptEncoder::new(&json, 0).unwrap());
    let ids = |encoder: &PromptEncoder, text: &str| encoder.encode(&[Piece::Text(text.into())]).unwrap();
    let text = " twice of the house, ½ ⌀";
    assert_eq!(ids(&short, text).iter().map(|&id| trimmed.kept[id as usize]).collect::<Vec<_>>(), ids(&whole, text));
    assert_eq!(
        trimmed.kept.len() + "Capital".len() + "PARENTHESIS".len(),
        tokenizer()["model"]["vocab"].as_object().unwrap().len()
    );

    let bytes_only = trim::trim(&tokenizer(), &[], 256).unwrap();
    assert_eq!(ids(&PromptEncoder::new(&bytes_only.tokenizer, 0).unwrap(), text).len(), text.len());
}

#[test]
fn the_recipes_parse() {
    for name in ["cpu", "gpu", "paper"] {
        let path = format!("{}/recipes/language-{name}.toml", env!("CARGO_MANIFEST_DIR"));
        toml::from_str::<Recipe>(&fs::read_to_string(path).unwrap()).unwrap();
    }
}

#[test]
fn narrowing_drops_the_neuron_that_does_least() {
    let matrix = |values: &[f32], rows: i64| Tensor::from_slice(values).view([rows, -1]);
    let (widen, narrow) = (matrix(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 6), matrix(&[7.0, 0.0, 9.0], 1));
    let norms = [(); 2].map(|()| Tensor::from_slice(&[1.0f32]));
    let mut layer = super::llama::Layer { norms, matrices: [Tensor::new(), Tensor::new(), widen, narrow] };
    super::prepare::keep_strongest(&mut layer, 2).unwrap();
    assert!(
        layer.matrices[2].equal(&matrix(&[1.0, 3.0, 4.0, 6.0], 4)) && layer.matrices[3].equal(&matrix(&[7.0, 9.0], 1))
    );
}
