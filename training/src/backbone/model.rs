//! A backbone with all that training it needs, as one small file.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use billet::language::backbone::PromptEncoder;
use tch::{Kind, Tensor};

use super::llama::{Layer, Llama};
use crate::nn::bundle::replace;
use crate::nn::quantise::{Quantised, block_size};

pub struct Model {
    pub llama: Llama,
    /// The content of `tokenizer.json`.
    pub tokenizer: Vec<u8>,
    /// The VQ-VAE's vector for each code. The codes end the CAD vocabulary.
    pub codebook: Tensor,
}

impl Model {
    pub fn cad_tokens(&self) -> u16 {
        self.llama.logits.size()[0] as u16
    }

    pub fn encoder(&self) -> Result<PromptEncoder> {
        Ok(PromptEncoder::new(&self.tokenizer, self.cad_tokens())?)
    }

    /// Matrices are rounded to 8 bits just as export rounds them, so exporting loses nothing more.
    pub fn save(&self, path: &Path) -> Result<()> {
        let llama = &self.llama;
        let mut tensors = vec![
            ("architecture".to_owned(), Tensor::from_slice(&serde_json::to_vec(&llama.architecture)?)),
            ("tokenizer".to_owned(), Tensor::from_slice(&self.tokenizer)),
            ("codebook".to_owned(), self.codebook.contiguous()),
            ("final_norm".to_owned(), llama.final_norm.to_kind(Kind::Float)),
        ];
        let blocks_of = |matrix: &Tensor| block_size(matrix.size()[1]).unwrap_or(matrix.size()[1]);
        let mut matrices = vec![
            ("embeddings".to_owned(), &llama.embeddings, llama.embeddings.size()[1]),
            ("logits".to_owned(), &llama.logits, blocks_of(&llama.logits)),
        ];
        for (index, layer) in llama.layers.iter().enumerate() {
            tensors.push((format!("{index}.norms"), Tensor::stack(&layer.norms, 0).to_kind(Kind::Float)));
            matrices.extend(layer.matrices.iter().enumerate().map(|(i, m)| (format!("{index}.{i}"), m, blocks_of(m))));
        }
        for (name, matrix, block) in matrices {
            let Quantised { levels, scales } = Quantised::new(matrix, block);
            tensors.extend([(format!("{name}.levels"), levels), (format!("{name}.scales"), scales)]);
        }
        replace(path, |draft| Ok(Tensor::write_safetensors(&tensors, draft)?))
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::read(path).with_context(|| format!("cannot read {}, which an earlier stage writes", path.display()))
    }

    fn read(path: &Path) -> Result<Self> {
        let tensors: HashMap<String, Tensor> = Tensor::read_safetensors(path)?.into_iter().collect();
        let get =
            |name: &str| tensors.get(name).map(Tensor::shallow_clone).with_context(|| format!("it has no `{name}`"));
        let matrix = |name: &str| -> Result<Tensor> {
            Ok(Quantised { levels: get(&format!("{name}.levels"))?, scales: get(&format!("{name}.scales"))? }.restore())
        };
        let mut layers = Vec::new();
        while let Some(norms) = tensors.get(&format!("{}.norms", layers.len())) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|i| matrix(&format!("{}.{i}", layers.len())));
            layers.push(Layer { norms: [norms.get(0), norms.get(1)], matrices: [a?, b?, c?, d?] });
        }
        let llama = Llama {
            architecture: serde_json::from_slice(&Vec::<u8>::try_from(get("architecture")?)?)?,
            embeddings: matrix("embeddings")?,
            layers,
            final_norm: get("final_norm")?,
            logits: matrix("logits")?,
        };
        Ok(Self { llama, tokenizer: get("tokenizer")?.try_into()?, codebook: get("codebook")? })
    }
}
